package directive

import (
	"slices"

	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/rule/finding"
)

// Match returns, for each finding, the reason of the comment that suppresses it, or "",
// and for each comment whether it suppresses any.
//
// A comment with no finding on its lines covers the only one whose trace
// passes them, so that it outlasts a release that moves the finding.
func Match(ignores []Ignore, findings []finding.Finding) (reasons []string, used []bool) {
	reasons, used = make([]string, len(findings)), make([]bool, len(ignores))
	near := byFile(findings)
	for i, ignore := range ignores {
		var placed, traced []int
		for _, n := range near[file{ignore.Pos.Package, ignore.Pos.File}] {
			if f := findings[n]; ignore.marks(f.Rule, f.Pos) {
				placed = append(placed, n)
			} else if slices.ContainsFunc(f.Trace, func(s finding.Step) bool { return ignore.marks(f.Rule, s.Pos) }) {
				traced = append(traced, n)
			}
		}
		if len(placed) == 0 && len(traced) == 1 {
			placed = traced
		}
		for _, n := range placed {
			reasons[n], used[i] = ignore.Reason, true
		}
	}
	return reasons, used
}

type file struct{ pkg, name string }

// byFile returns, for each file, the indexes of the findings that lie in it or pass through it.
func byFile(findings []finding.Finding) map[file][]int {
	near := make(map[file][]int)
	for n, f := range findings {
		for _, step := range append([]finding.Step{{Pos: f.Pos}}, f.Trace...) {
			in := file{step.Pos.Package, step.Pos.File}
			if list := near[in]; len(list) == 0 || list[len(list)-1] != n {
				near[in] = append(list, n)
			}
		}
	}
	return near
}

func (i Ignore) marks(id string, at ir.Position) bool {
	if i.Problem != "" || i.Rule != id {
		return false
	}
	return i.Pos.Covers(at, i.Last)
}
