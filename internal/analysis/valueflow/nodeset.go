package valueflow

import "math/bits"

// A nodeSet numbers nodes in the order of their arrival. Its zero value is empty.
//
// It is a hash table with linear probing. A slice spends a third of its time in a Go map of
// nodes, which hashes and moves every key again as it grows.
type nodeSet struct {
	nodes []node
	slots []slot // its length is a power of two, and at most half are taken
}

type slot struct {
	hash  uint32
	count int32 // of the nodes up to and including its own; 0 if it is free
}

// add returns the number of n, and whether that is new.
func (s *nodeSet) add(n node) (id int32, isNew bool) {
	if 2*len(s.nodes) >= len(s.slots) {
		s.grow()
	}
	hash, mask := n.hash(), uint32(len(s.slots)-1)
	for i := hash & mask; ; i = (i + 1) & mask {
		switch at := &s.slots[i]; {
		case at.count == 0:
			s.nodes = append(s.nodes, n)
			*at = slot{hash, int32(len(s.nodes))}
			return at.count - 1, true
		case at.hash == hash && s.nodes[at.count-1] == n:
			return at.count - 1, false
		}
	}
}

func (s *nodeSet) grow() {
	const fewest = 32
	old := s.slots
	s.slots = make([]slot, max(2*len(old), fewest))
	s.nodes = append(make([]node, 0, len(s.slots)/2), s.nodes...)
	mask := uint32(len(s.slots) - 1)
	for _, at := range old {
		if at.count == 0 {
			continue
		}
		i := at.hash & mask
		for s.slots[i].count != 0 {
			i = (i + 1) & mask
		}
		s.slots[i] = at
	}
}

func (n node) hash() uint32 {
	mix := func(hash uint64, a, b int32) uint64 {
		const golden = 0x9e3779b97f4a7c15
		high, low := bits.Mul64(hash^(uint64(uint32(a))<<32|uint64(uint32(b))), golden)
		return high ^ low
	}
	return uint32(mix(mix(mix(0, n.subject, n.path), n.read, n.context), n.written, int32(n.flags)))
}
