package valueflow_test

import (
	"slices"
	"testing"

	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/testutil/programtest"
)

// TestIndexAgreesWithMayBeSame compares the index with a search of all pairs, on real code.
func TestIndexAgreesWithMayBeSame(t *testing.T) {
	g := valueflow.New(programtest.Link(t, "net/rpc").Program)
	var all []*valueflow.Step
	for v := range g.Values() {
		if v.Type.IsReference() {
			all = append(all, g.LocalOrigins(valueflow.Ref{Value: v})...)
		}
	}
	index := valueflow.NewIndex[int](g)
	for i := range all {
		index.Add(all[i:i+1], i)
	}
	acrossValues := 0
	for _, origin := range all {
		var got, want []int
		for _, i := range index.Like(origin) {
			got = append(got, i)
		}
		for i, other := range all {
			if g.MayBeSame(origin, other) {
				if want = append(want, i); other.Value.Func() != origin.Value.Func() {
					acrossValues++
				}
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%s%s in %s: got the origins %v, want %v", origin.Value, origin.Path, origin.Value.Func(), got, want)
		}
	}
	if acrossValues == 0 {
		t.Error("no two functions share an origin, so only equal values were compared")
	}
}

// TestWalkWithinAWalk guards the reuse of frontiers.
func TestWalkWithinAWalk(t *testing.T) {
	f := programtest.Link(t, "./testdata/origins")
	g := valueflow.New(f.Program)
	for _, probe := range f.Func(t, "from").Callers {
		visited := func(inner func(*valueflow.Step)) (refs []valueflow.Ref) {
			g.Slice(valueflow.Query{Heap: true, Ascend: true, Visit: func(s *valueflow.Step) bool {
				inner(s)
				refs = append(refs, s.Ref)
				return true
			}}, argument(probe, 0))
			return refs
		}
		alone, nested := visited(func(*valueflow.Step) {}), visited(func(s *valueflow.Step) { g.Origins(s.Ref) })
		if len(alone) == 0 || !slices.Equal(alone, nested) {
			t.Errorf("line %d: the walk takes %d steps, and %d if others run meanwhile", probe.Pos().Line, len(alone), len(nested))
		}
	}
}
