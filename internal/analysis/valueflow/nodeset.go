package valueflow

import (
	"math/bits"
	"slices"
)

// A nodeSet numbers nodes in the order of their arrival. Its zero value is empty.
//
// It is a hash table with linear probing. Unlike a Go map, it can be emptied in
// constant time, so that a small slice can use the memory that a large one has left.
type nodeSet struct {
	nodes []node
	slots []int32 // 1 + an index in nodes, or 0; the length is a power of two, and at most half are taken
}

// add returns the number of n, and whether that is new.
func (s *nodeSet) add(n node) (id int32, isNew bool) {
	if 2*len(s.nodes) >= len(s.slots) {
		s.grow()
	}
	slot := s.slotFor(n)
	if isNew = *slot == 0; isNew {
		s.nodes = append(s.nodes, n)
		*slot = int32(len(s.nodes))
	}
	return *slot - 1, isNew
}

// slotFor returns the slot that n has, or would get.
func (s *nodeSet) slotFor(n node) *int32 {
	for i := n.hash(); ; i++ {
		slot := &s.slots[i&uint64(len(s.slots)-1)]
		if *slot == 0 || s.nodes[*slot-1] == n {
			return slot
		}
	}
}

func (s *nodeSet) grow() {
	const fewest = 32
	size := max(2*len(s.slots), fewest)
	s.nodes, s.slots = slices.Grow(s.nodes, size/2-len(s.nodes)), slices.Grow(s.slots[:0], size)[:size]
	clear(s.slots)
	for id, n := range s.nodes {
		i := n.hash()
		for s.slots[i&uint64(size-1)] != 0 {
			i++
		}
		s.slots[i&uint64(size-1)] = int32(id + 1)
	}
}

// emptied returns an empty set that has the memory of s.
func (s *nodeSet) emptied() nodeSet { return nodeSet{s.nodes[:0], s.slots[:0]} }

func (n node) hash() uint64 {
	mix := func(hash uint64, a, b int32) uint64 {
		const golden = 0x9e3779b97f4a7c15
		high, low := bits.Mul64(hash^(uint64(uint32(a))<<32|uint64(uint32(b))), golden)
		return high ^ low
	}
	return mix(mix(mix(0, n.subject, n.path), n.read, n.context), n.written, int32(n.flags))
}
