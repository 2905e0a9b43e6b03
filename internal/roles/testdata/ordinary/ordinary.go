// Package ordinary looks hosts up and dials them, but confines nothing.
package ordinary

import (
	"errors"
	"net"
)

type Table struct{ hosts map[string]bool }

func (t *Table) Has(host string) bool { return t.hosts[host] }

func (t *Table) Dial(host string) (net.Conn, error) {
	if !t.Has(host) {
		return nil, errors.New("unknown host")
	}
	return net.Dial("tcp", host)
}
