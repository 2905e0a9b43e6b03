package mutablekey

import (
	"regexp"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// pids holds the integers that the program uses as process ids, whatever they are called and wherever they come from.
type pids struct {
	values map[*program.Value]bool
	fields map[*program.Symbol]bool
}

func (p pids) has(v *program.Value) bool {
	if v.Op == ir.Field {
		return p.fields[v.Symbol]
	}
	return p.values[v]
}

// findPIDs follows back the integers that are given to a call which takes a pid, or that name a folder of /proc.
func findPIDs(g *valueflow.Graph) pids {
	var uses []valueflow.Ref
	for _, call := range g.Calls(model.UsePID) {
		uses = append(uses, valueflow.Ref{Value: call.Operand(call.Symbol.Row(model.UsePID).Subject)})
	}
	for v := range g.Values() {
		if v.Op != ir.Const || v.Type.Kind != ir.String || !procPrefix.MatchString(v.Text()) {
			continue
		}
		for _, user := range v.Users() {
			if number := numberAfter(g, v, user); number != nil {
				uses = append(uses, valueflow.Ref{Value: number})
			}
		}
	}
	p := pids{map[*program.Value]bool{}, map[*program.Symbol]bool{}}
	g.Slice(valueflow.Query{Ascend: true, Visit: func(s *valueflow.Step) bool {
		v := s.Value
		if v.Op == ir.Field {
			p.fields[v.Symbol] = true
			return false
		}
		p.values[v] = true
		return s.Path == nil
	}}, uses...)
	return p
}

var procPrefix = regexp.MustCompile(`^/proc(/|/%[dv].*)?$`)

// numberAfter returns the integer that follows a constant in the path which user builds, or nil.
func numberAfter(g *valueflow.Graph, constant, user *program.Value) *program.Value {
	var rest []*program.Value
	switch row := g.Row(user, nil, model.Format); {
	case row != nil:
		rest, _ = g.Elements(user.Data(row)[0])
	case user.Op == ir.Binary && user.Args[0] == constant:
		rest = user.Args[1:]
	case user.Op == ir.Store:
		parts, _ := g.Elements(g.PlaceOf(user.Args[0]).Root)
		rest = parts[slices.Index(parts, constant)+1:]
	}
	if len(rest) == 0 {
		return nil
	}
	number := rest[0].Plain()
	if g.Converts(number) && number.Type.Kind == ir.String && len(number.Args) > 0 {
		number = number.Args[0]
	}
	if number.Type.Kind != ir.Int {
		return nil
	}
	return number
}
