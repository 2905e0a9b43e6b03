package acl

import (
	"fmt"
	"os"
)

// Channel is a socket lent to a guest.
type Channel struct {
	File *os.File
}

type List struct{ ports map[string]bool }

func label(c *Channel, port uint32) string {
	return fmt.Sprintf("%d/%d", c.File.Fd(), port)
}

func For(c *Channel, ports ...uint32) *List {
	l := &List{ports: map[string]bool{}}
	for _, p := range ports {
		l.ports[label(c, p)] = true
	}
	return l
}

func (l *List) Check(c *Channel, port uint32) error {
	if !l.ports[label(c, port)] { // want "key-fd"
		return fmt.Errorf("port %d is not allowed", port)
	}
	return nil
}
