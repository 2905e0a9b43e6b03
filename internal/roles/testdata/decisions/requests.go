package sandbox

import (
	"errors"
	"net"
)

type Profile struct {
	hosts map[string]bool // want allows
}

// A Flow leads to the rules for it, and is no part of them.
type Flow struct {
	address string
	profile *Profile
	exempt  bool
}

func openFlow(f *Flow) (net.Conn, error) { // want decision
	if !f.exempt && !f.profile.hosts[f.address] {
		return nil, errors.New("destination denied")
	}
	return net.Dial("tcp", f.address)
}
