package acl

import (
	"fmt"
	"os"
)

// Channel is a socket lent to a guest.
type Channel struct {
	File *os.File
}

type entry struct {
	ch   *Channel
	port uint32
}

type List struct{ ports map[entry]bool }

func For(c *Channel, ports ...uint32) *List {
	l := &List{ports: map[entry]bool{}}
	for _, p := range ports {
		l.ports[entry{c, p}] = true
	}
	return l
}

func (l *List) Check(c *Channel, port uint32) error {
	if !l.ports[entry{c, port}] {
		return fmt.Errorf("port %d is not allowed", port)
	}
	return nil
}
