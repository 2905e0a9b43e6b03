package why

import (
	"cmp"
	"go/token"
	"slices"

	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/policy"
)

// A holder is a field that is not policy but leads to some, as a registry does whose entries own rules.
type holder struct {
	field    *program.Symbol
	writer   *program.Func
	rules    *policy.Cell // the nearest
	distance int          // in fields, elements and pointers
}

// findHolders returns the holders that the place writes, or that it lets a tool write by a method, the nearest to their rules first.
func (x *explainer) findHolders() (holders []holder) {
	writers := slices.Concat([]*program.Func{x.fn}, x.methodsGivenAway())
	for _, w := range x.Writes {
		writer, last := w.At.Func().Outermost(), w.Path.LastField()
		if !slices.Contains(writers, writer) || w.IsLocal() {
			continue
		}
		if last == nil || w.Value == nil {
			continue
		}
		if writer == x.fn && !slices.Contains(x.focus, w.At) {
			continue
		}
		field := last.Head
		if !isCell(field) || x.Policy.Cell(field) != nil {
			continue
		}
		if slices.ContainsFunc(holders, func(h holder) bool { return h.field == field }) {
			continue
		}
		if rules, distance := x.nearestPolicy(x.PointsTo(valueflow.Ref{Value: w.Value})); rules != nil {
			holders = append(holders, holder{field, writer, rules, distance})
		}
	}
	slices.SortStableFunc(holders, func(a, b holder) int { return cmp.Compare(a.distance, b.distance) })
	return holders
}

// givenAway returns the values that the place hands to a tool, or puts in a context.
func (x *explainer) givenAway() (values []*program.Value) {
	for _, b := range x.Boundaries {
		if slices.Contains(x.focus, b.At) {
			values = append(values, b.Given...)
		}
	}
	for _, v := range x.focus {
		if v.Op == ir.Call && v.Type.IsContext() {
			values = append(values, v.Arguments()...)
		}
	}
	return values
}

// methodsGivenAway returns the exported methods of those values.
func (x *explainer) methodsGivenAway() (methods []*program.Func) {
	for _, v := range x.givenAway() {
		t := v.Plain().Type.Deref()
		for _, m := range t.Methods {
			if fn := t.Method(m.Name); fn != nil && token.IsExported(m.Name) {
				methods = append(methods, fn)
			}
		}
	}
	return methods
}

// nearestPolicy searches the points-to graph breadth first. The cell is nil if the locations lead to no policy.
func (x *explainer) nearestPolicy(level pointsto.Set) (cell *policy.Cell, distance int) {
	seen := map[*pointsto.Location]bool{}
	for ; len(level) > 0; distance++ {
		var next pointsto.Set
		for _, l := range level {
			if seen[l] {
				continue
			}
			seen[l] = true
			if memory, isPolicy := x.Policy.At(l); isPolicy && memory.Cell != nil {
				return memory.Cell, distance
			}
			next = append(append(next, l.Parts()...), x.Pointers.Pointees(l)...)
		}
		level = next
	}
	return nil, 0
}
