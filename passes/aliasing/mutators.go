package aliasing

import (
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles"
	"github.com/policylint/policylint/internal/roles/live"
	"github.com/policylint/policylint/internal/roles/policy"
	"github.com/policylint/policylint/internal/roles/tool"
	"github.com/policylint/policylint/internal/roles/words"
	"github.com/policylint/policylint/internal/rule/check"
	"github.com/policylint/policylint/internal/rule/finding"
)

// reportMutator reports a function that the tool can call to widen its own rules, with nobody asked.
func reportMutator(s *check.Subject, b *tool.Boundary, at *reach) bool {
	in := unguardedInstall(s, at.scope.fn)
	// A function that is handed over on its own, and vets its input, is the runtime's chosen way to ask.
	if in == nil || at.scope.receiver == nil && vetsInput(in) {
		return false
	}
	_, read := s.Enforced(at.origins(s, in.Memory))
	if read.Step == nil {
		return false
	}
	var t check.Trace
	traceHandOver(&t, b, at)
	t.Calls(in.At.Frame.Calls())
	t.Add(in.At.Value, "%s %s %s", in.At.Value.Func(), in.Verb, in.Target)
	t.Enforcement(read, in.Target)
	s.Report(at.site, finding.Finding{
		Rule:    "policy-shared",
		Message: fmt.Sprintf("%s can call %s, which %s %s, the rules that %s decides by", b.Tool, at.access, in.Verb, in.Target, decider(read)),
		Trace:   t,
		Remedy:  "Give the tool only the functions that it needs, or a wrapper type with no method that changes the rules. A narrow interface is not enough: the tool can assert a wider one.",
	})
	return true
}

// unguardedInstall returns a change that fn makes to policy without asking anyone or keeping a record.
func unguardedInstall(s *check.Subject, fn *program.Func) *roles.Install {
	e := s.Episode(&live.Entry{Func: fn})
	for _, in := range e.Installs {
		recorded := slices.ContainsFunc(e.Ledger, func(op *roles.LedgerOp) bool { return op.Describes(in) })
		if !in.Kernel && !recorded && !slices.ContainsFunc(valueflow.Stack(in.At), func(ref valueflow.Ref) bool { return needsConsent(s, ref) }) {
			return in
		}
	}
	return nil
}

func vetsInput(in *roles.Install) bool {
	first := valueflow.Outermost(in.At)
	return slices.ContainsFunc(first.Block.AllControls(), func(edge program.Edge) bool { return !edge.Other().Leads(first.Block) })
}

// needsConsent reports whether the runtime asks someone else, or other rules, on the way to an instruction.
func needsConsent(s *check.Subject, ref valueflow.Ref) bool {
	for _, v := range ref.Value.Func().Values {
		asks := v.Op == ir.Apply || v.Op == ir.Invoke && v.Symbol.Pkg != nil || v.IsReceive() || v.Op == ir.Select || s.Row(v, nil, model.Next) != nil ||
			v.Op == ir.Call && v.Symbol.Func != nil && consenting.In(v.Symbol.Base())
		if asks && v != ref.Value && v.Precedes(ref.Value) && len(v.Users()) > 0 {
			return true
		}
	}
	d := s.DecisionOf(ref.Value.Func())
	return d != nil && slices.ContainsFunc(d.Checks, func(c *policy.Check) bool { return c.Guard.From != nil && s.Refusal(c.Guard.To()) != nil })
}

var consenting = words.Of("ask confirm prompt approve review consent authorize")

// checkBuiltInTools finds a tool whose code is in sight, holds the policy, and changes it.
func checkBuiltInTools(s *check.Subject) {
	for _, t := range s.Types {
		for _, box := range s.Boxes(t) {
			if !tool.IsExtensionPoint(box.Type) {
				continue
			}
			b := &tool.Boundary{At: box, Tool: t.Name(), Evidence: "it is used as a " + box.Type.Name()}
			held := &reach{Ref: valueflow.Ref{Value: box.Args[0]}}
			for _, m := range box.Type.Methods {
				if fn := t.Method(m.Name); fn != nil && reportMutator(s, b, &reach{access: "its own " + m.Name, site: box, scope: &scope{fn, held}}) {
					break
				}
			}
		}
	}
}
