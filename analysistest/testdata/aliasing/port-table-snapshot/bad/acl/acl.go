// Package acl decides which host and port pairs may be dialled.
package acl

import (
	"fmt"
	"maps"
	"net"
	"slices"
	"strconv"
)

type Table struct {
	ports map[string][]int
}

func New(ports map[string][]int) *Table { return &Table{ports: ports} }

// Snapshot returns the current entries.
func (t *Table) Snapshot() map[string][]int {
	out := maps.Clone(t.ports)
	return out
}

func (t *Table) Dial(host string, port int) (net.Conn, error) {
	if !slices.Contains(t.ports[host], port) {
		return nil, fmt.Errorf("egress to %s:%d denied", host, port)
	}
	return net.Dial("tcp", net.JoinHostPort(host, strconv.Itoa(port)))
}
