package aliasing

import (
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/tool"
	"github.com/policylint/policylint/internal/rule/check"
)

// given holds what goes into the arguments and the environment of the tools.
type given struct {
	*check.Subject
	values map[*program.Value]*tool.Child
	fields map[*program.Symbol]bool
}

func findGiven(s *check.Subject) *given {
	g := &given{Subject: s, values: map[*program.Value]*tool.Child{}, fields: map[*program.Symbol]bool{}}
	for _, child := range s.Children {
		s.Slice(valueflow.Query{Derive: true, Ascend: true, Limit: stepsToPeers, Visit: func(step *valueflow.Step) bool {
			v := step.Value
			if step.Frame == nil && v.Op != ir.Const && step.Path.LastField() == nil {
				g.values[step.Site()] = child
			}
			if v.IsOwnField() && step.Path.LastField() == nil {
				g.fields[v.Symbol] = true
			}
			return !v.IsReceiver() || step.Frame != nil
		}}, listsOf(child)...)
	}
	return g
}

// listsOf returns the arguments and the environment of a child.
func listsOf(child *tool.Child) (lists []valueflow.Ref) {
	for _, list := range child.Arguments {
		lists = append(lists, valueflow.Ref{Value: list})
	}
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

// spelling returns a child of which an argument or a variable ends in an address, or has it before a path.
func (g *given) spelling(address string) *tool.Child {
	for _, child := range g.Children {
		for _, list := range listsOf(child) {
			if slices.ContainsFunc(g.Words(list), func(word string) bool { return strings.Contains(word+"/", address+"/") }) {
				return child
			}
		}
	}
	return nil
}
