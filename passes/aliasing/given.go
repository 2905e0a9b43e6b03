package aliasing

import (
	"cmp"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/tool"
	"github.com/policylint/policylint/internal/rule/check"
)

// given holds what goes into the arguments and the environment of the tools.
type given struct {
	*check.Subject
	recipients []*recipient
	values     map[*program.Value]*recipient
	fields     map[*program.Symbol]bool
}

// A recipient is a child, with those of its lists of arguments and variables that are equally sure to be a tool's.
type recipient struct {
	start *program.Value
	level evidence.Level
	lists []valueflow.Ref
}

// surer returns a unless b is better shown to be a tool. Either may be nil.
func surer(a, b *recipient) *recipient {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	if b.level > a.level {
		return b
	}
	return a
}

func findGiven(s *check.Subject) *given {
	g := &given{Subject: s, values: map[*program.Value]*recipient{}, fields: map[*program.Symbol]bool{}}
	for _, child := range s.Children {
		g.recipients = append(g.recipients, recipientsOf(child)...)
	}
	for _, to := range g.recipients {
		s.Slice(valueflow.Query{Derive: true, Ascend: true, Limit: stepsToPeers, Visit: func(step *valueflow.Step) bool {
			v := step.Value
			if step.Frame == nil && v.Op != ir.Const && step.Path.LastField() == nil {
				g.values[step.Site()] = surer(to, g.values[step.Site()])
			}
			if v.IsOwnField() && step.Path.LastField() == nil {
				g.fields[v.Symbol] = true
			}
			return !v.IsReceiver() || step.Frame != nil
		}}, to.lists...)
	}
	return g
}

// recipientsOf sets those command lines of a child apart that may be for a helper's container.
func recipientsOf(child *tool.Child) []*recipient {
	if !slices.ContainsFunc(child.Lines, func(line tool.CommandLine) bool { return line.Doubt != "" }) {
		return []*recipient{{child.Start, child.Level(), listsOf(child)}}
	}
	sure := &recipient{child.Start, child.Level(), environmentOf(child)}
	doubtful := &recipient{start: child.Start, level: evidence.Doubtful}
	for _, line := range child.Lines {
		to := sure
		if line.Doubt != "" {
			to = doubtful
		}
		to.lists = append(to.lists, valueflow.Ref{Value: line.List})
	}
	return []*recipient{sure, doubtful}
}

// listsOf returns the arguments and the environment of a child.
func listsOf(child *tool.Child) (lists []valueflow.Ref) {
	for _, list := range child.Arguments {
		lists = append(lists, valueflow.Ref{Value: list})
	}
	return append(lists, environmentOf(child)...)
}

func environmentOf(child *tool.Child) (lists []valueflow.Ref) {
	for _, w := range child.Setting(model.Environment) {
		lists = append(lists, valueflow.Ref{Value: w.Value})
	}
	return lists
}

// has reports whether a tool is given the very value.
func (g *given) has(ref valueflow.Ref) bool {
	return g.Find(valueflow.Query{Heap: true, Ascend: true, Limit: stepsToPeers}, ref, func(s *valueflow.Step) bool {
		if s.Path != nil {
			return false
		}
		if s.Value.IsOwnField() && g.fields[s.Value.Symbol] {
			return true
		}
		return s.Frame == nil && g.values[s.Site()] != nil && s.Value.Type.Kind == ir.String
	}) != nil
}

// spelling returns the surest recipient of which an argument or a variable ends in an address, or has it before a path.
func (g *given) spelling(address string) (best *recipient) {
	for _, to := range g.recipients {
		for _, list := range to.lists {
			if slices.ContainsFunc(g.Words(list), func(word string) bool { return strings.Contains(word+"/", address+"/") }) {
				best = surer(best, to)
			}
		}
	}
	return best
}
