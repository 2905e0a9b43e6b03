package policy

import (
	"cmp"
	"slices"

	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// CarriesDestination admits the steps of a slice by which a destination stays whole, in whatever form.
// It leaves out the body and the path of a request, and the connection that it is read from.
func (r *Enforcement) CarriesDestination(s *valueflow.Step) bool {
	return r.keepsWhole(s) && !isHandle(s) && !r.isPayload(s)
}

// IsHostOfRequest reports whether a slice has come to a request by way of its host, and not of a parameter or its body.
func (r *Enforcement) IsHostOfRequest(s *valueflow.Step) bool {
	isHost := func(on *valueflow.Step) bool { return r.SourceOf(on) == model.Destination }
	isInput := func(on *valueflow.Step) bool { return on.IsDecoding() || r.Row(on.Site(), nil, model.Input) != nil }
	return s.Value.Type.In(model.Request) && s.Passes(isHost) && !s.Passes(isInput)
}

// AddressChecks returns the tests for a private or local address on which a verdict may depend:
// those in a function with a Condition, in one that it calls, or in a predicate below that.
func (r *Enforcement) AddressChecks() (checks []*Check) {
	deciding := map[*program.Func]*Decision{}
	for _, c := range r.Conditions() {
		if fn := c.Value.Func(); deciding[fn] == nil {
			deciding[fn] = c.Decision
		}
	}
	for _, call := range r.Calls(model.Classify) {
		var d *Decision
		for _, fn := range askersOf(call.Func()) {
			d = cmp.Or(d, deciding[fn])
			for _, caller := range fn.Callers {
				d = cmp.Or(d, deciding[caller.Func()])
			}
		}
		if at := (valueflow.Ref{Value: call}); d != nil && len(call.Args) > 0 {
			checks = append(checks, &Check{Match: &valueflow.Step{Ref: at}, Subject: at.Arg(0), Polarity: Denies, Decision: d})
		}
	}
	return checks
}

// askersOf returns fn and, for as long as they are predicates, its callers and theirs.
func askersOf(fn *program.Func) []*program.Func {
	askers := []*program.Func{fn}
	for i := 0; i < len(askers); i++ {
		if !ReturnsOnlyBool(askers[i]) {
			continue
		}
		for _, call := range askers[i].Callers {
			if !slices.Contains(askers, call.Func()) {
				askers = append(askers, call.Func())
			}
		}
	}
	return askers
}

// IsCheckedAtDial reports whether a dial hook or a custom transport may run a test, without also reaching the
// function apartFrom. All tests for a class of address, such as IsPrivate and IsLoopback, count as the same test.
func (r *Enforcement) IsCheckedAtDial(test *program.Value, apartFrom *program.Func) bool {
	sites := program.NewSites(test)
	if r.Row(test, nil, model.Classify) != nil {
		sites = program.NewSites(r.Calls(model.Classify)...)
	}
	same := program.Reaching([]*program.Func{apartFrom})
	return slices.ContainsFunc(slices.Concat(r.Settings(model.DialHook), r.Settings(model.Transport)), func(w *valueflow.Write) bool {
		return w.Value != nil && slices.ContainsFunc(r.PointsTo(valueflow.Ref{Value: w.Value}), func(l *pointsto.Location) bool {
			if l.Object.Kind != pointsto.Function {
				return false
			}
			fn := l.Object.Site.Symbol.Func
			return sites.ReachedBy(fn) && !same[fn]
		})
	})
}

// MayDescribeRequest reports whether v is a destination, an intercepted call, or an object that could hold one.
func (r *Enforcement) MayDescribeRequest(v *program.Value) bool {
	if t := v.Type.Deref(); t.Kind == ir.Struct {
		if !t.IsLibrary() || t.In(model.Request) {
			return true
		}
	}
	ref := valueflow.Ref{Value: v}
	return r.mayBeDestination(ref) || r.mayBeIntercepted(ref)
}
