// Package enrich adds process details to connection events.
package enrich

import (
	"net/netip"

	"github.com/shirou/gopsutil/v4/process"
)

type Event struct {
	Source *process.Process
	Dst    netip.AddrPort
	Tags   []string
	Reply  chan<- bool
}

func Stage(in <-chan Event) <-chan Event {
	out := make(chan Event, 64)
	go func() {
		defer close(out)
		for ev := range in {
			if vars, err := ev.Source.Environ(); err == nil {
				ev.Tags = vars
			}
			out <- ev
		}
	}()
	return out
}
