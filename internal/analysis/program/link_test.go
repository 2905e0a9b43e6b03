package program_test

import (
	"slices"
	"testing"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/testutil/programtest"
)

func TestLinkLeavesOutWhatIsUnusedOfAPartialPackage(t *testing.T) {
	whole := programtest.Link(t, "./testdata/partial/...")
	partial := program.Link(whole.Lowered, model.Builtin(), program.Extent{Partial: []string{whole.Lowered[0].Path}})
	var dropped []string
	for _, fn := range whole.Funcs {
		isSame := func(kept *program.Func) bool { return kept.Symbol.ID() == fn.Symbol.ID() }
		if !slices.ContainsFunc(partial.Funcs, isSame) {
			dropped = append(dropped, fn.Symbol.Name)
		}
	}
	if got, want := programtest.List(dropped), "NeverMade.Method, Unused, Unused$1, behindUnused"; got != want {
		t.Errorf("left out %s, want %s", got, want)
	}
}
