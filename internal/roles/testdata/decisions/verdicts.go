package sandbox

import (
	"errors"
	"net"
)

// An entry says for itself what follows from a match, so its list neither allows nor denies.
type entry struct {
	host   string // want rules
	action string // want switch
}

type List struct {
	entries []entry // want rules
}

func (l *List) open(address string) (net.Conn, error) { // want decision
	for _, e := range l.entries {
		if e.action != "accept" && e.host == address {
			return nil, errors.New("destination denied")
		}
	}
	return net.Dial("tcp", address)
}
