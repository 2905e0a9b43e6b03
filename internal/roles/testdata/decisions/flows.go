package sandbox

import (
	"errors"
	"net"
	"time"
)

type flow struct{ seen time.Time }

// Flows only remembers what the rules have let through, so it is no policy.
type Flows struct{ open map[string]flow }

func (f *Flows) has(host string) bool {
	_, ok := f.open[host+"/tcp"]
	return ok
}

func (f *Flows) note(host string) { f.open[host+"/tcp"] = flow{time.Now()} }

type Tracking struct {
	hosts map[string]bool // want allows
	flows *Flows
}

func (t *Tracking) open(address string) (net.Conn, error) { // want decision
	if !t.flows.has(address) && !t.hosts[address] {
		return nil, errors.New("destination denied")
	}
	t.flows.note(address)
	return net.Dial("tcp", address)
}
