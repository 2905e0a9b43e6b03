package ledgerorder

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/typestate"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/policy"
)

// checkInputs judges the calls of fn that fetch what one of the checks tests.
func (k *skipChecker) checkInputs(fn *program.Func, checks []*policy.Check) {
	for _, call := range fn.Values {
		if !call.IsCall() || !k.mayLoseInput(call) {
			continue
		}
		for _, c := range checks {
			if k.judged[call] || !k.sitesOf(c).ReachedBy(fn) {
				continue
			}
			if k.skippedBy(call, c) != nil && k.feeds(call, c) {
				k.judge(call, c)
			}
		}
	}
}

// fetched labels the result of a lookup or a read whose failure may be swallowed.
const fetched valueflow.Label = 1

// stepsToFetch bounds the slice from what a check tests.
const stepsToFetch = 4000

func (k *skipChecker) newInputs() *valueflow.Labels {
	q := valueflow.Query{Derive: true, Limit: stepsToFetch}
	q.Admit = func(s *valueflow.Step) bool {
		if s.Value.IsReceiver() && s.Path.Len() > 1 {
			return false // it lies deep in a long-lived object, and comes from no request
		}
		return !s.IsFailure() && !s.Value.Type.IsContext()
	}
	q.Visit = func(s *valueflow.Step) bool {
		return k.Row(s.Site(), nil, model.Resolve, model.Wait, model.Open, model.ReadFile, model.Egress) == nil
	}
	return k.NewLabels(q, func(s *valueflow.Step) valueflow.Label {
		if call := s.Site(); call.IsCall() && k.mayLoseInput(call) {
			return fetched
		}
		return 0
	})
}

func (k *skipChecker) mayLoseInput(call *program.Value) bool {
	if typestate.CanFail(call) {
		return k.fetches(call) && maySwallow(call)
	}
	return k.hidesLookup(call) != nil
}

// hidesLookup returns a lookup in the callee whose failure only shows as an empty list of addresses, or nil.
func (k *skipChecker) hidesLookup(call *program.Value) *program.Value {
	if call.Op != ir.Call || call.IsOpaque() || call.Type.Kind != ir.Slice {
		return nil
	}
	fn := call.Symbol.Func
	return k.hidden.Get(fn, func() *program.Value {
		for _, v := range fn.Values {
			if !v.IsCall() || k.PossibleRow(v, model.Resolve) == nil {
				continue
			}
			a := afterFailure(k.Subject, v, func(other *program.Value) bool { return k.isRetry(other, v) })
			if slices.ContainsFunc(a.returns, func(ret *program.Value) bool { return a.isEmpty(ret.Args[0]) }) {
				return v
			}
		}
		return nil
	})
}

// feeds reports whether a check tests what a call yields.
func (k *skipChecker) feeds(call *program.Value, c *policy.Check) bool {
	return slices.Contains(k.fetchers.Get(c.Subject, func() (calls []*program.Value) {
		k.inputs.Slice(c.Subject, fetched, func(s *valueflow.Step, _ valueflow.Label) bool {
			calls = append(calls, s.Site())
			return true
		})
		return calls
	}), call)
}

// fetches reports whether a call resolves a name or reads an intercepted call. Where a text merely fails to
// parse as an address, it is usually a name, which other rules are for.
func (k *skipChecker) fetches(call *program.Value) bool {
	return k.fetching.RunBy(call) || k.PossibleRow(call, model.Resolve) != nil
}
