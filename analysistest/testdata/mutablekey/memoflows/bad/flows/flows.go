package flows

import (
	"fmt"
	"os"
	"path"

	"golang.org/x/sys/unix"

	"example.com/corpus/mutablekey/memoflows/bad/internal/memo"
)

type Action int

const (
	Drop Action = iota
	Forward
)

// EgressFilter holds host patterns for each sandbox user.
type EgressFilter struct {
	patterns map[uint32][]string
	recent   memo.Table[string, Action]
}

func NewEgressFilter(patterns map[uint32][]string) *EgressFilter {
	f := &EgressFilter{patterns: patterns}
	f.recent.Limit = 4096
	return f
}

// Classify says what to do with traffic from client to host.
func (f *EgressFilter) Classify(client *os.File, host string) Action {
	flow := fmt.Sprintf("%d>%s", client.Fd(), host)
	return f.recent.Do(flow, func() Action {
		cred, err := unix.GetsockoptUcred(int(client.Fd()), unix.SOL_SOCKET, unix.SO_PEERCRED)
		if err != nil {
			return Drop
		}
		for _, p := range f.patterns[cred.Uid] {
			if ok, _ := path.Match(p, host); ok {
				return Forward
			}
		}
		return Drop
	})
}
