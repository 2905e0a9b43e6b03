package valueflow

import (
	"math/rand/v2"
	"testing"
)

// The sizes fall and rise, so that an emptied set both has memory to spare and outgrows it.
func TestNodeSetAgreesWithAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var set nodeSet
	for _, size := range []int{2000, 10, 5000} {
		ids := map[node]int32{}
		for range size {
			n := node{subject: random.Int32N(40) - 20, path: random.Int32N(5), context: random.Int32N(5) - 2, flags: flags(random.Int32N(2))}
			want, isKnown := ids[n]
			if !isKnown {
				want = int32(len(ids))
				ids[n] = want
			}
			if id, isNew := set.add(n); id != want || isNew == isKnown {
				t.Fatalf("add(%v) = %d, %t; want %d, %t", n, id, isNew, want, !isKnown)
			}
		}
		set = set.emptied()
	}
}
