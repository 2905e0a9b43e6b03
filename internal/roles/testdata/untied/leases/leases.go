package leases

import (
	"errors"
	"net"
)

type Table struct {
	allowed map[string]bool
	sandbox bool
}

func (t *Table) Probe(host string) (net.Conn, error) { // want rejected
	if !t.allowed[host] {
		return nil, errors.New("denied")
	}
	return net.Dial("udp", host)
}
