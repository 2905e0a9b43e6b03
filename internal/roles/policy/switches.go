package policy

import (
	"slices"
	"strings"
	"unicode"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/names"
)

// findSwitches finds the flags and modes, kept beside the rules, on which a verdict depends.
func (r *Enforcement) findSwitches() {
	// A struct that only holds the owner of the rules has unrelated flags too, so there a flag counts only for the decisions that read the holder.
	owners, holders := map[*program.Type]bool{}, map[*program.Type][]*Decision{}
	for _, cell := range r.Policy.Cells {
		switch {
		case cell.Symbol == nil || cell.Symbol.Owner == nil:
		case cell.Holder:
			holders[cell.Symbol.Owner] = append(holders[cell.Symbol.Owner], cell.Decisions...)
		default:
			owners[cell.Symbol.Owner] = true
		}
	}
	for _, cond := range r.Conditions() {
		r.Slice(valueflow.Query{Derive: true, Control: true, Visit: func(s *valueflow.Step) bool {
			v := s.Value
			if v.Op != ir.Field && v.Op != ir.Global {
				return r.carriesFlag(s)
			}
			if !isFlagType(v.Type.Deref()) {
				return false
			}
			if !r.isSwitch(s, cond, owners[v.Symbol.Owner] || slices.Contains(holders[v.Symbol.Owner], cond.Decision)) {
				return v.Op == ir.Field
			}
			polarity := r.PolarityAt(s, cond.Polarity)
			if !isBoolean(v.Type) {
				polarity = Unknown
			}
			read := Read{Step: s, Decision: cond.Decision}
			r.addCell(v.Symbol, read, polarity).Switch = true
			if v.Op == ir.Field {
				r.addRead(Read{Step: &valueflow.Step{Ref: s.Arg(0), From: s}, Decision: cond.Decision})
			}
			return false
		}}, valueflow.Ref{Value: cond.Value})
	}
}

// isSwitch reports whether the flag that a step reads is a setting: it outlives the request, and it
// either lets through what the rules would refuse, or is named for turning enforcement up or down.
func (r *Enforcement) isSwitch(s *valueflow.Step, cond Condition, besideRules bool) bool {
	v := s.Value
	if cell := r.Policy.Cell(v.Symbol); cell != nil && !cell.Switch {
		return false
	}
	switch {
	case v.Symbol.Pkg == nil, r.declared.Withdraws("policy", v.Symbol):
		return false
	case r.requests[v.Symbol.Owner] && !besideRules:
		return false
	case !isTestedAsFlag(s), !r.provenanceOf(s.With(v), cond.Value.Func()).isStored:
		return false
	}
	isNamed := names.SwitchPolarity(v.Symbol.Base()) != 0
	switch {
	case !besideRules && !isNamed:
		return false
	case !besideRules:
		return cond.Bypasses || v.Func() == cond.Decision.Func
	case isNamed, cond.Bypasses, cond.Overrules:
		return true
	}
	return cond.Value.Func() == cond.Decision.Func && r.picksVerdict(cond)
}

// picksVerdict reports whether a condition is a verdict itself, or has a way that does not just fail.
func (r *Enforcement) picksVerdict(cond Condition) bool {
	return !slices.ContainsFunc(cond.Value.Users(), func(user *program.Value) bool {
		return user.Op == ir.If && r.GivesUp(user.Block)
	})
}

// isTestedAsFlag reports whether a value is a boolean, or is compared with a constant that names a mode.
func isTestedAsFlag(s *valueflow.Step) bool {
	if isBoolean(s.Value.Type) {
		return true
	}
	return s.Passes(func(step *valueflow.Step) bool {
		if !hasConstantOperand(step.Value) {
			return false
		}
		mode := step.Value.Args[1]
		return mode.Name() != "" || strings.ContainsFunc(mode.Text(), isLetterOrDigit)
	})
}

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// carriesFlag keeps the search for switches to values that are themselves flags or verdicts.
func (r *Enforcement) carriesFlag(s *valueflow.Step) bool {
	call, _ := s.Value.Source()
	if s.Via == valueflow.Decides && !r.Matters(s) {
		return false
	}
	if call.IsCall() && s.Value.Type.IsError() {
		return false
	}
	if slices.ContainsFunc(call.Callees(), r.LeadsToDecision) {
		return false
	}
	t := s.Value.Type.Deref()
	return isFlagType(t) || t.Kind == ir.Interface || t.Kind == ir.Tuple
}

func isBoolean(t *program.Type) bool { return t.Deref().Kind == ir.Bool || t.In(model.Flag) }

// isFlagType reports whether a t can be a flag or a mode.
func isFlagType(t *program.Type) bool {
	switch t.Kind {
	case ir.Bool, ir.String:
		return true
	}
	if t.IsLibrary() {
		return t.In(model.Flag, model.Cell)
	}
	return t.Kind == ir.Int
}
