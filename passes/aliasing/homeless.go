package aliasing

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/memo"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/rule/check"
)

// A homeFallback tells which loads have their path only where the user's home cannot be found.
//
//	home, err := os.UserHomeDir()
//	if err != nil { return ".agent.json" }
type homeFallback struct {
	*check.Subject
	inHome map[*valueflow.Step]bool // the reads of which some file lies in the home
	starts memo.Map[valueflow.Ref, []pathStart]
}

func newHomeFallback(s *check.Subject, all []load) *homeFallback {
	h := &homeFallback{Subject: s, inHome: map[*valueflow.Step]bool{}}
	for _, l := range all {
		h.inHome[l.Step] = h.inHome[l.Step] || valueflow.IsInHome(l.file)
	}
	return h
}

// explains reports whether the path of a load is such a fallback.
func (h *homeFallback) explains(l load) bool {
	s := h.Subject
	row := s.Row(l.Site(), l.Frame, model.ReadFile, model.Open)
	if row == nil || !h.inHome[l.Step] {
		return false
	}
	isSpelled := false
	path := l.With(l.Site().Operand(row.Subject))
	for _, start := range h.starts.Get(path, func() []pathStart { return startsOf(s, path, map[*program.Value]bool{}) }) {
		if _, starts := cutDir(l.file, start.text); !starts || start.text == "" {
			continue
		}
		if !slices.ContainsFunc(start.controls, func(edge program.Edge) bool { return lacksHome(s, edge) }) {
			return false
		}
		isSpelled = true
	}
	return isSpelled
}

// A pathStart is a constant with which a path may start, and the branches that choose it.
type pathStart struct {
	text     string
	controls []program.Edge
}

func startsOf(s *check.Subject, path valueflow.Ref, seen map[*program.Value]bool) (starts []pathStart) {
	origins := s.OriginsBy(valueflow.Query{Heap: true, Ascend: true, Admit: func(step *valueflow.Step) bool {
		if step.Value.Op == ir.Const {
			starts = append(starts, pathStart{step.Value.Text(), controlsOf(step)})
		}
		return step.Value.Op != ir.Const
	}}, path)
	for _, origin := range origins {
		v := origin.Site()
		first := firstPartOf(s, v)
		if first == nil || seen[v] {
			continue
		}
		if seen[v] = true; first.Op == ir.Const {
			starts = append(starts, pathStart{first.Text(), v.Block.Controls()})
		} else {
			starts = append(starts, startsOf(s, origin.With(first), seen)...)
		}
	}
	return starts
}

// firstPartOf returns the text with which the path that v puts together starts, or nil.
func firstPartOf(s *check.Subject, v *program.Value) *program.Value {
	if v.Op == ir.Binary {
		return v.Args[0]
	}
	if row := s.Row(v, nil, model.JoinPath); row != nil {
		if parts, _ := s.Elements(v.Data(row)[0]); len(parts) > 0 {
			return parts[0]
		}
	}
	if v.Op != ir.Call || len(v.Args) == 0 {
		return nil
	}
	if v.Args[0].Type.Kind == ir.String && s.Row(v, nil, model.Format) == nil {
		return v.Args[0] // as for filepath.Clean and filepath.Dir
	}
	return nil
}

// lacksHome reports whether an edge is taken because the lookup of the user's home has failed, or has given nothing.
func lacksHome(s *check.Subject, edge program.Edge) bool {
	test := edge.From.Condition()
	if test.Op != ir.Binary || !test.Args[1].IsZero() {
		return false
	}
	home := test.Args[0]
	if home.Type.IsError() == meansEqual(edge) {
		return false
	}
	if call, _ := home.Source(); call.IsCall() {
		home = call.Result(0)
	}
	return slices.ContainsFunc(textsOf(s, home), valueflow.IsInHome)
}
