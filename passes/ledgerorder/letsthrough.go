package ledgerorder

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/policy"
)

// letsThrough returns the instruction by which a function lets the request go on after the failure.
func (k *skipChecker) letsThrough(a *failurePaths, skipped *program.Value) (at *program.Value, how string) {
	fn := a.call.Func()
	isPass := func(v *program.Value) bool { return k.Passes(v) && !k.isCheck(v) && !k.dialsResultOf(v, a.call) }
	for _, v := range fn.Values {
		if a.ran[v] && isPass(v) && k.canWithhold(skipped, v) {
			return v, "lets the request through"
		}
	}
	if slices.ContainsFunc(fn.Values, isPass) {
		return nil, ""
	}
	for _, ret := range a.returns {
		if k.allows(a, ret) {
			return ret, "returns the verdict that allows"
		}
	}
	return nil, ""
}

// canWithhold reports whether a request that is checked may be kept from a pass, other than by the failure of some
// other call. A supervisor that only helps some calls, and lets all go on, refuses nothing.
func (k *skipChecker) canWithhold(check, pass *program.Value) bool {
	if !check.Precedes(pass) {
		return true
	}
	return slices.ContainsFunc(pass.Block.AllControls(), func(e program.Edge) bool {
		if !check.Block.Reaches(e.From) || e.Other().Leads(pass.Block) {
			return false
		}
		cond := e.From.Condition()
		if cond.Op != ir.Binary || !cond.Args[0].Type.IsStatus() {
			return true
		}
		call, _ := cond.Args[0].Source()
		return !call.IsCall() || k.isCheck(call)
	})
}

// dialsResultOf reports whether v dials what a failed call was to yield. Such a dial has no address, and fails too.
func (k *skipChecker) dialsResultOf(v, failed *program.Value) bool {
	if k.Row(v, nil, model.Egress) == nil {
		return false
	}
	return slices.ContainsFunc(v.Arguments(), func(arg *program.Value) bool { return isComputedFrom(k.Subject, arg, failed) })
}

// allows reports whether a return says that the request may go on.
func (k *skipChecker) allows(a *failurePaths, ret *program.Value) bool {
	fn := ret.Func()
	i, polarity := k.VerdictResult(fn)
	if i < 0 || k.Refusal(ret.Block) != nil {
		return false
	}
	if fn.Results[i].Kind == ir.Bool {
		polarity = k.meaningOf(fn, i, polarity)
	}
	return !slices.ContainsFunc(a.values(ret.Args[i]), func(v *program.Value) bool { return k.verdictOf(v, polarity) != policy.Allows })
}

// verdictOf returns what a constant means, or a literal whose fields are constants.
func (k *skipChecker) verdictOf(v *program.Value, polarity policy.Polarity) policy.Polarity {
	if v.Op == ir.Const && v.Type.Kind == ir.Struct {
		return policy.Unknown
	}
	if v.Op == ir.Load {
		v = v.Args[0]
	}
	if v.Op != ir.Alloc {
		return k.PolarityOf(v, polarity)
	}
	for _, w := range k.WritesTo(v) {
		if field := w.Path.LastField(); field != nil && w.Value != nil && w.Value.Op == ir.Const {
			if meaning := k.PolarityOf(w.Value, flagPolarity(field.Head)); meaning != policy.Unknown {
				return meaning
			}
		}
	}
	return policy.Unknown
}

func flagPolarity(field *program.Symbol) policy.Polarity {
	if field.Type == nil || field.Type.Kind != ir.Bool {
		return policy.Unknown
	}
	return policy.PolarityOfName(field.Base())
}

// meaningOf returns what it means for a result of fn to be true: as its callers take it, or else as it is named.
func (k *skipChecker) meaningOf(fn *program.Func, result int, named policy.Polarity) policy.Polarity {
	shown := policy.Unknown
	for _, call := range fn.Callers {
		switch meaning := k.meaning(call.Result(result)); {
		case meaning == policy.Unknown:
		case shown == -meaning:
			return policy.Unknown
		default:
			shown = meaning
		}
	}
	if shown == policy.Unknown {
		return named
	}
	return shown
}

// meaning returns what it means for the verdict that a condition holds.
func (k *skipChecker) meaning(condition *program.Value) policy.Polarity {
	if k.meanings == nil {
		k.meanings = map[*program.Value]policy.Polarity{}
		for _, c := range k.Conditions() {
			if c.Polarity != policy.Unknown && !c.Bypasses {
				k.meanings[c.Value] = c.Polarity
			}
		}
	}
	return k.meanings[condition]
}
