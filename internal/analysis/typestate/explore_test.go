package typestate_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/typestate"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/testutil/programtest"
)

// A history lists events in the order in which they first happened.
type history string

func (h history) with(event string) history {
	if strings.Contains(string(h), event) {
		return h
	}
	return h + history(event)
}

func newExplorer(f *programtest.Fixture, seen map[*program.Value][]string) *typestate.Explorer[history] {
	return &typestate.Explorer[history]{
		Graph:  valueflow.New(f.Program),
		Enters: func(*program.Func) bool { return true },
		Step: func(ref valueflow.Ref, h history) []typestate.Outcome[history] {
			switch v := ref.Value; {
			case v.Op != ir.Call:
			case v.Symbol.Name == "do":
				return typestate.Stay(h.with(v.Args[0].Text()))
			case v.Symbol.Name == "try":
				return typestate.Either(h.with(v.Args[0].Text()), h.with(strings.ToLower(v.Args[0].Text())))
			case v.Symbol.Name == "seen":
				seen[v] = append(seen[v], cmp.Or(string(h), "-"))
			}
			return nil
		},
	}
}

func TestStatesThatReachACall(t *testing.T) {
	f := programtest.Link(t, "./testdata/events")
	seen := map[*program.Value][]string{}
	e := newExplorer(f, seen)
	err := e.Graph.Try(func() {
		for _, fn := range f.Funcs {
			if fn.IsExported() {
				e.Run(fn, "")
			}
		}
	})
	if err != nil {
		t.Error(err)
	}
	f.Expect(t, "seen", func(probe *program.Value) string { return programtest.List(seen[probe]) })
}

func TestOutcomesCarryTheStatus(t *testing.T) {
	f := programtest.Link(t, "./testdata/events")
	e := newExplorer(f, nil)
	status := map[typestate.Truth]string{typestate.Zero: " succeeds", typestate.NonZero: " fails"}
	for name, want := range map[string][]string{
		"wraps":    {"A succeeds", "a fails"},
		"swallows": {"B succeeds", "b succeeds"},
		"undoes":   {"A succeeds", "aU fails"},
	} {
		var got []string
		for _, o := range e.Run(f.Func(t, name), "") {
			got = append(got, string(o.State)+status[o.Status])
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
