package valueflow

import (
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// SourceOf returns what the models say that a step stands for.
func (g *Graph) SourceOf(s *Step) model.Source {
	if s.IsOutput() {
		if s.Write.Value == nil {
			return s.Write.Row.Source
		}
		return ""
	}
	v, result := s.Value.Source()
	switch v.Op {
	case ir.Field, ir.Global:
		return v.Symbol.Source()
	case ir.Call, ir.Invoke:
		return g.yielded(v, s.Frame, model.Operand{Kind: model.Result, Index: result})
	case ir.Param:
		if call := v.Func().OpaqueCaller(); call != nil {
			return g.yielded(call, nil, model.Operand{Kind: model.Callback, Index: int(v.Int())})
		}
	}
	return ""
}

func (g *Graph) yielded(call *program.Value, f *program.Frame, where model.Operand) model.Source {
	for _, row := range g.Rows(call, f) {
		inResult := row.Yields.Kind == model.None && where == model.Operand{Kind: model.Result}
		alsoPort := row.Source == model.Destination && where.Kind == model.Result && !call.ResultTypes()[where.Index].IsError()
		if row.Source != "" && (inResult || alsoPort || row.Yields == where) {
			return row.Source
		}
	}
	return ""
}
