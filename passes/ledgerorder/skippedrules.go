package ledgerorder

import (
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/names"
	"github.com/policylint/policylint/internal/roles/policy"
)

// checkSkippedRules finds a rule that is left out of a list, whatever its verdict, because some part of it does not compile.
// That part need not be one that a decision reads: it may be for the kernel.
func (l *loadChecker) checkSkippedRules() {
	lists := map[*program.Type]*policy.Cell{}
	for _, cell := range l.Policy.Cells {
		if cell.Symbol == nil || cell.Symbol.Type == nil {
			continue
		}
		if t := cell.Symbol.Type; t.Kind == ir.Slice && policy.HoldsVerdict(t.Elem.Deref()) {
			lists[t] = cell
		}
	}
	for v := range l.Values() {
		cell := lists[v.Type]
		if cell == nil || !v.IsBuiltin("append") {
			continue
		}
		loop := v.Block.Loop()
		if loop == nil || l.onlyAllows(v) {
			continue
		}
		for _, call := range v.Func().Values {
			if !call.IsCall() || call.Block.Loop() != loop {
				continue
			}
			if maySwallow(call) && l.compilesPartOf(call, v) {
				l.judgeSkip(call, v, cell)
			}
		}
	}
}

// onlyAllows reports whether the rules that are appended have a fixed verdict, which is not to deny.
func (l *loadChecker) onlyAllows(addition *program.Value) bool {
	fields := addition.Type.Elem.Deref().Fields
	i := slices.IndexFunc(fields, func(f *program.Symbol) bool { return f.Type.IsBasic() && names.IsRuleVerdict(f.Base()) })
	if i < 0 {
		return false
	}
	verdict := valueflow.Ref{Value: addition.Args[1], Path: l.Prepend(program.Elem, l.Prepend(fields[i], nil))}
	mayDeny := func(v *program.Value) bool {
		if v.Op == ir.Const {
			return l.PolarityOf(v, flagPolarity(fields[i])) == policy.Denies
		}
		return v.Op != ir.Alloc
	}
	return !l.hasOrigin(valueflow.Query{Ascend: true}, mayDeny, verdict)
}

// compilesPartOf reports whether a call turns a text into a part of what is appended.
func (l *loadChecker) compilesPartOf(call, addition *program.Value) bool {
	isText := func(arg *program.Value) bool { return arg.Type.Kind == ir.String && arg.Op != ir.Const }
	if !slices.ContainsFunc(call.Arguments(), isText) {
		return false
	}
	if l.reads(call) || l.Row(call, nil, model.Resolve) != nil {
		return false
	}
	here := valueflow.Query{Derive: true, Visit: func(s *valueflow.Step) bool { return !s.IsFailure() }}
	return l.Find(here, valueflow.Ref{Value: addition.Args[1]}, func(s *valueflow.Step) bool { return s.Site() == call }) != nil
}

func (l *loadChecker) judgeSkip(call, addition *program.Value, cell *policy.Cell) {
	if l.found.has(call) || l.isForOneVerdict(call) {
		return
	}
	a := afterFailure(l.Subject, call, func(v *program.Value) bool {
		if !v.IsBuiltin("append") {
			return false
		}
		return v.Type == addition.Type || v.Type.Elem.IsError()
	})
	if !a.goesToNextTurn() || len(a.returns) == 0 {
		return
	}
	t := a.trace()
	t.Add(addition, "the rule is not added to %s", cell)
	l.found.add(&failOpen{
		call: call, lost: call, trace: t, level: cell.Level(),
		outcome: fmt.Sprintf("%s goes on without a rule that may deny", call.Func()),
		remedy:  keepOrRefuse,
	})
}

// isForOneVerdict reports whether the verdict of a rule is looked at before the call is made, or once it has failed.
func (l *loadChecker) isForOneVerdict(call *program.Value) bool {
	here := valueflow.Query{Derive: true, Visit: func(s *valueflow.Step) bool { return s.Frame == nil }}
	isVerdict := func(s *valueflow.Step) bool {
		return s.Value.IsOwnField() && names.IsRuleVerdict(s.Value.Symbol.Base())
	}
	return slices.ContainsFunc(call.Func().Blocks, func(b *program.Block) bool {
		if b.Condition() == nil {
			return false
		}
		if !isInErrorBranch(b, call) && !chooses(b, call) {
			return false
		}
		return l.Find(here, valueflow.Ref{Value: b.Condition()}, isVerdict) != nil
	})
}

// chooses reports whether the branch that ends b decides if v runs.
func chooses(b *program.Block, v *program.Value) bool {
	return slices.ContainsFunc(v.Block.Controls(), func(e program.Edge) bool { return e.From == b })
}
