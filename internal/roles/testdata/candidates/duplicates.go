package candidates

import (
	"errors"
	"net"
	"net/netip"
	"slices"
)

type D struct {
	a, b []netip.Addr
	c    []string
}

// What it does not find it adds, so the test only keeps the list free of duplicates. It is no candidate.
func (d *D) Collects(x netip.Addr) error {
	if slices.Contains(d.a, x) {
		return errors.New("denied")
	}
	d.a = append(d.a, x)
	return nil
}

// It adds to another list than the one that it tests.
func (d *D) Counts(x netip.Addr) error { // want certain
	if !slices.Contains(d.b, x) {
		return errors.New("denied")
	}
	d.a = append(d.a, x)
	return nil
}

func (d *D) marks(x string) error { // want doubtful
	if slices.Contains(d.c, x) {
		return errors.New("denied")
	}
	return nil
}

// Only the dial shows x to be a destination, and that is made whatever the outcome.
func (d *D) Greets(x string) (net.Conn, error) {
	defer d.marks(x)
	return net.Dial("tcp", x)
}
