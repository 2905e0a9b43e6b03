package candidates

import "net/netip"

type (
	peer  struct{ to netip.Addr }
	entry struct{ to netip.Addr }
)

type Q struct {
	a []peer
	b []entry
}

// Both sides are one field of one type, so it only asks whether the peer is known.
func (q *Q) Knows(p peer) bool { // want rejected
	for _, old := range q.a {
		if old.to == p.to {
			return true
		}
	}
	return false
}

func (q *Q) Lists(p peer) bool { // want certain
	for _, e := range q.b {
		if e.to == p.to {
			return true
		}
	}
	return false
}

func (p peer) address() netip.Addr { return p.to.Unmap() }

// Both sides are what one function makes of one type.
func (q *Q) HasAddressOf(p peer) bool { // want rejected
	for _, old := range q.a {
		if old.address() == p.address() {
			return true
		}
	}
	return false
}
