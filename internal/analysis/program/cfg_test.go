package program_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/testutil/programtest"
)

func TestControlFlow(t *testing.T) {
	f := programtest.Load(t, "./testdata/cfg")
	places := func(related func(place, probe *program.Value) bool) func(*program.Value) string {
		return func(probe *program.Value) string {
			var names []string
			for _, place := range f.Func(t, "at").Callers {
				if related(place, probe) {
					names = append(names, place.Args[0].Text())
				}
			}
			return programtest.List(names)
		}
	}
	f.Expect(t, "dominatedBy", places((*program.Value).Dominates))
	f.Expect(t, "precededBy", places((*program.Value).Precedes))
	f.Expect(t, "controlledBy", func(probe *program.Value) string { return conditions(probe.Block.Controls()) })
	f.Expect(t, "underAll", func(probe *program.Value) string { return conditions(probe.Block.AllControls()) })
	f.Expect(t, "loops", func(probe *program.Value) string {
		var kinds []string
		for loop := probe.Block.Loop(); loop != nil; loop = loop.Outer {
			kinds = append(kinds, map[bool]string{true: "open", false: "bounded"}[loop.Open])
		}
		if kinds == nil {
			return "none"
		}
		return strings.Join(kinds, " in ")
	})
}

func conditions(edges []program.Edge) string {
	var texts []string
	for _, edge := range edges {
		text := edge.From.Condition().String()
		if !edge.True {
			text = "!" + text
		}
		texts = append(texts, text)
	}
	return programtest.List(texts)
}

// TestDominatorsByDefinition uses real code: b dominates c if c cannot be reached without it.
func TestDominatorsByDefinition(t *testing.T) {
	for _, fn := range programtest.Load(t, "text/template/parse").Funcs {
		live := reachable(fn, nil)
		for _, b := range live {
			avoiding := reachable(fn, b)
			for _, c := range live {
				if got, want := b.Dominates(c), !slices.Contains(avoiding, c); got != want {
					t.Errorf("%s: block %d dominates block %d: got %t, want %t", fn, b.Index, c.Index, got, want)
				}
			}
		}
	}
}

func reachable(fn *program.Func, avoid *program.Block) (blocks []*program.Block) {
	for queue := []*program.Block{fn.Blocks[0]}; len(queue) > 0; queue = queue[1:] {
		if b := queue[0]; b != avoid && !slices.Contains(blocks, b) {
			blocks, queue = append(blocks, b), append(queue, b.Succs...)
		}
	}
	return blocks
}

func TestCallsThatNeverReturn(t *testing.T) {
	f := programtest.Load(t, "./testdata/exits")
	f.Expect(t, "runs", func(probe *program.Value) string {
		return fmt.Sprint(slices.Contains(probe.Block.Values, probe) && slices.Contains(reachable(probe.Func(), nil), probe.Block))
	})
	expectInts(t, f)
}
