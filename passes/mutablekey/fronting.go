package mutablekey

import (
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/names"
	"github.com/policylint/policylint/internal/rule/check"
	"github.com/policylint/policylint/internal/rule/finding"
)

// A claim is one of the ways in which a client says where it is going. The client chooses each independently of the others.
type claim struct {
	*valueflow.Step
	what string
}

// is reports whether two claims say the same. A connection has one server name and one address, but many requests.
func (c claim) is(other claim) bool {
	if c.what != other.what {
		return false
	}
	return c.what != requestHost || c.Site() == other.Site()
}

const (
	serverName     = "the TLS server name"
	requestHost    = "the host of a request"
	originalTarget = "the original destination"
)

// claimsIn returns the claims that a destination is taken from.
func (h *hosts) claimsIn(p *history) (claims []claim) {
	for _, s := range p.steps {
		if what := h.claimAt(s); what != "" {
			claims = append(claims, claim{s, what})
		}
	}
	return claims
}

func (h *hosts) claimAt(s *valueflow.Step) string {
	v, site := s.Value, s.Site()
	switch {
	case v.Op == ir.Field && v.Symbol.Row(model.Claim) != nil:
		return serverName
	case v.Type.Kind == ir.String && site.IsCall() && names.IsServerName(names.Called(site)):
		return serverName
	case h.readsHostHeader(site):
		return requestHost
	case !v.Type.In(model.Request) && h.Row(site, s.Frame, model.Claim) != nil:
		return originalTarget
	case !v.Type.In(model.Request), !s.Start().Value.Type.In(model.Request) && !h.IsHostOfRequest(s):
		return ""
	case h.Row(site, nil, model.Claim) != nil:
		return requestHost
	case h.isGivenByLibrary(s):
		return requestHost
	}
	return ""
}

// readsHostHeader reports whether a call takes the Host from headers, as where the program parses a request itself.
func (h *hosts) readsHostHeader(call *program.Value) bool {
	row := h.Row(call, nil, model.Input)
	return row != nil && call.Operand(row.Key).Text() == "Host"
}

// isGivenByLibrary reports whether a step is a parameter of an entry point that only libraries call.
func (h *hosts) isGivenByLibrary(s *valueflow.Step) bool {
	if s.Value.Op != ir.Param || s.Frame != nil {
		return false
	}
	fn := s.Value.Func()
	return h.IsEntry(fn) && !slices.ContainsFunc(fn.Callers, isInSight)
}

func isInSight(call *program.Value) bool { return !call.IsOpaque() }

// checkClaims reports a dial whose destination is one claim, where only another has been judged.
//
//	if !allowed(hello.ServerName) { return }
//	dial(originalDestination(conn))
func (h *hosts) checkClaims() {
	judged := map[*judgement][]claim{}
	for _, j := range h.judgements {
		judged[j] = h.claimsIn(j.history)
	}
	for _, d := range h.dials {
		dialled := h.claimsDialled(d)
		if len(dialled) == 0 || d.isPinned {
			continue
		}
		var by *judgement
		var other claim
		isJudged := false
		for _, j := range h.judgements {
			for _, c := range judged[j] {
				isSame, isBefore := slices.ContainsFunc(dialled, c.is), precedes(j, c, d, dialled)
				switch {
				case isSame && isBefore, isSame && c.what == requestHost:
					isJudged = true
				case isBefore && by == nil:
					by, other = j, c
				}
			}
		}
		if by != nil && !isJudged && !h.isVerified(dialled) {
			h.reportClaim(by, other, d, dialled[0])
		}
	}
}

// claimsDialled leaves out the host of a request whose URL is given one from elsewhere.
func (h *hosts) claimsDialled(d *dial) []claim {
	claims := h.claimsIn(d.history)
	if len(d.rewrites.steps) == 0 {
		return claims
	}
	given := h.claimsIn(&d.rewrites)
	if slices.ContainsFunc(given, func(c claim) bool { return !slices.ContainsFunc(claims, c.is) }) {
		return nil
	}
	return slices.DeleteFunc(claims, func(c claim) bool { return !slices.ContainsFunc(given, c.is) })
}

// precedes reports whether some function leads first to the judgement of a claim, and then to a dial.
func precedes(j *judgement, c claim, d *dial, dialled []claim) bool {
	for _, s := range c.Chain() {
		first := j.exit(s)
		for _, to := range dialled {
			if to.Passes(func(on *valueflow.Step) bool {
				return valueflow.Outermost(on.Ref).Func() == first.Func() && first.Precedes(d.exit(on))
			}) {
				return true
			}
			if to.what == originalTarget && goesOnToAsk(first, to) {
				return true
			}
		}
	}
	return false
}

// goesOnToAsk reports whether the function of an instruction later calls the code that asks a connection where it was going.
func goesOnToAsk(first *program.Value, target claim) bool {
	asking := program.NewSites(valueflow.Outermost(target.Ref))
	return slices.ContainsFunc(first.Func().Values, func(call *program.Value) bool { return asking.RunBy(call) && first.Precedes(call) })
}

// isVerified reports whether the claim that is dialled is held against another, or against the addresses of a name.
func (h *hosts) isVerified(dialled []claim) bool {
	var funcs []*program.Func
	for _, c := range dialled {
		for _, s := range c.Chain() {
			if fn := valueflow.Outermost(s.Ref).Func(); !slices.Contains(funcs, fn) {
				funcs = append(funcs, fn)
			}
		}
	}
	isDialled := func(arg *program.Value) bool { return h.holdsClaim(arg, dialled) }
	// A helper makes the comparison only if it is given a destination.
	for i := 0; i < len(funcs); i++ {
		for _, v := range funcs[i].Values {
			if h.comparesClaim(v, dialled) {
				return true
			}
			for _, callee := range v.Callees() {
				if !slices.Contains(funcs, callee) && slices.ContainsFunc(v.Arguments(), isDialled) {
					funcs = append(funcs, callee)
				}
			}
		}
	}
	return false
}

func (h *hosts) comparesClaim(v *program.Value, dialled []claim) bool {
	test, ok := h.TestAt(valueflow.Ref{Value: v})
	if !ok {
		return false
	}
	sides := test.Sides
	if test.Table != nil {
		sides = []*program.Value{test.Table, test.Key}
	}
	if slices.ContainsFunc(sides, func(side *program.Value) bool { return side.Op == ir.Const || side.IsBuiltin("len") }) {
		return false
	}
	return slices.ContainsFunc(sides, func(side *program.Value) bool { return h.holdsClaim(side, dialled) })
}

func (h *hosts) holdsClaim(v *program.Value, claims []claim) bool {
	ref := valueflow.Ref{Value: v}
	return slices.ContainsFunc(h.claimsIn(h.historyOf(ref, ref)), func(c claim) bool { return slices.ContainsFunc(claims, c.is) })
}

func (h *hosts) reportClaim(j *judgement, judged claim, d *dial, dialled claim) {
	call := d.at.Value
	if dialled.what == judged.what {
		dialled.what = "that of another"
	}
	var t check.Trace
	t.Add(judged.Site(), "the tool chooses %s", judged.what)
	t.Add(j.test, "%s judges it", j.decision.Func)
	t.Add(dialled.Site(), "it chooses %s as well", dialled.what)
	t.Flow(dialled.Step)
	t.Add(call, "%s connects there", call.CalleeName())
	if fn := j.decision.Func; fn != call.Func() {
		t.At(fn.Pos(), "%s is the decision", fn)
	}
	h.Report(call, finding.Finding{
		Rule:       "key-host",
		Message:    fmt.Sprintf("%s judges %s, but %s connects to %s, which the tool chooses apart from it", j.decision.Func, judged.what, call.CalleeName(), dialled.what),
		Trace:      t,
		Confidence: evidence.Confidence(j.decision.Level()),
		Remedy:     "Dial the name that was judged, or refuse the connection unless its address is one of that name's.",
	})
}
