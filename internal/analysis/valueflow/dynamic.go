package valueflow

import (
	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// PossibleRow is like Row, but also for a dynamic call of which only some targets are a library's,
// as when an interface or a func field lets tests stand in for it.
func (g *Graph) PossibleRow(call *program.Value, effect model.Effect) *model.Row {
	if row := g.Row(call, nil, effect); row != nil {
		return row
	}
	for _, target := range g.libraryTargets(call) {
		if row := target.Row(effect); row != nil && len(row.When) == 0 && row.Fits(true, len(call.Arguments())) {
			return row
		}
	}
	return nil
}

func (g *Graph) libraryTargets(call *program.Value) (targets []*program.Symbol) {
	switch call.Op {
	case ir.Invoke:
		for _, box := range g.Pointers.Boxes(call.Args[0]) {
			if box.Type.IsLibrary() {
				targets = append(targets, g.Member(box.Type.Deref().Symbol, call.Symbol.Base()))
			}
		}
	case ir.Apply:
		for _, l := range g.PointsTo(Ref{Value: call.Args[0]}) {
			if l.Object.Kind == pointsto.Function {
				targets = append(targets, l.Object.Site.Symbol)
			}
		}
	}
	return targets
}
