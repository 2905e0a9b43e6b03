package policy

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/confine"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/live"
)

func (r *Enforcement) addTie(c *evidence.Case, check *Check, judged *subject, e effect) {
	sign, closeness := r.tieOf(check, judged, e)
	switch closeness {
	case confine.Untied:
		c.Add(evidence.UntiedFromSign, "nothing ties it to a sign of confinement")
	case confine.Loose, confine.Hosted, confine.Fenced:
		c.Add(evidence.LooselyTied, "all that ties it to confinement is that, far off, %s", sign.Message)
	case confine.Far:
		c.Add(evidence.TiedToSign, "it is reached from where %s", sign.Message)
		if e.withholds != nil && !e.isRefused() && !judged.isIntercepted {
			c.Add(evidence.Unexplained, "it may only pick among ways to go, since nothing is refused")
		}
		if !c.Has(evidence.JudgesDestination) && !e.leaves {
			c.Add(evidence.Unexplained, "only names speak of a destination")
		}
		if c.Has(evidence.ConstantRules) && e.refusal == nil && !c.Has(evidence.NamesVerdict) {
			c.Add(evidence.Unexplained, "it may only sort destinations, since nothing shows the constants to be rules")
		}
	case confine.Near:
		c.Add(evidence.BesideSign, "%s", sign.Message)
	}
}

// tieOf returns the sign of confinement that is closest to a check's code and rules, and how close it is.
func (r *Enforcement) tieOf(check *Check, judged *subject, e effect) (*confine.Sign, confine.Closeness) {
	code := []*program.Func{check.Decision.Func}
	for _, call := range check.Decision.Func.Callers {
		if call.Op == ir.Call {
			code = append(code, call.Func())
		}
	}
	for _, acting := range []*program.Value{e.withholds, e.refusal, e.wording} {
		if acting != nil {
			code = append(code, acting.Func())
		}
	}
	for f := check.Match.Frame; f != nil; f = f.Caller {
		code = append(code, f.Callee)
	}
	var data []*program.Symbol
	if check.Rules.Value != nil {
		r.sliceRules(check, false, func(s *valueflow.Step) {
			if isFieldOrGlobal(s.Value) {
				data = append(data, s.Value.Symbol)
			}
		})
	}
	sign, closeness := r.signs.Tie(code, e.funcs, data)
	// A distant sign counts for more if the check judges what a tool asks for, and not the program's own requests.
	isForTool := judged.isIntercepted || slices.ContainsFunc(e.funcs, r.tools.IsBuiltIn)
	isRelayed := e.isDialled && slices.ContainsFunc(e.funcs, r.servesClient)
	switch {
	case isForTool && closeness >= confine.Hosted, isRelayed && closeness == confine.Fenced:
		return sign, max(closeness, confine.Far)
	}
	return sign, closeness
}

// servesClient reports whether fn is the handler of a request or a connection.
func (r *Enforcement) servesClient(fn *program.Func) bool {
	isHandler := func(e *live.Entry) bool { return e.Kind == live.Event && e.Loop == nil }
	return slices.ContainsFunc(r.live.EntriesOf(fn), isHandler) || slices.ContainsFunc(fn.Params, isConnection)
}
