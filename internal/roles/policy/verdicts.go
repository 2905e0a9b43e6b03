package policy

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/names"
	"github.com/policylint/policylint/internal/roles/tool"
)

// A verdict is a value that may settle a request.
type verdict struct {
	value    *program.Value
	polarity Polarity     // of its being true or not nil
	guard    program.Edge // the branch on it that leads towards the refusal, if any
}

// actions holds the branches of one function by what depends on them. Each edge leads away from letting the request through.
type actions struct {
	refusing    []action       // towards a refusal
	withholding []program.Edge // away from every dial, forward or reply that lets the request go on
	failing     []program.Edge // straight to an error of the function's own
}

// An action is an edge with the refusal that it leads to.
type action struct {
	program.Edge
	refusal *program.Value
}

// turnsDown reports whether an edge leads to a refusal, or to an error of the function's own.
func (a *actions) turnsDown(edge program.Edge) bool {
	return slices.Contains(a.failing, edge) || slices.ContainsFunc(a.refusing, func(refusing action) bool { return refusing.Edge == edge })
}

func (r *Enforcement) actionsOf(fn *program.Func) *actions {
	return r.actions.Get(fn, func() *actions {
		a := new(actions)
		var passes []*program.Block
		for _, b := range fn.Blocks[1:] {
			if refusal := r.Refusal(b); refusal != nil {
				for _, edge := range r.refusingEdges(b) {
					a.refusing = append(a.refusing, action{edge, refusal})
				}
			} else if r.letsThrough(b) {
				passes = append(passes, b)
			} else if r.makesError(b) {
				a.failing = append(a.failing, b.Gates()...)
			}
		}
		a.withholding = slices.DeleteFunc(withholdingEdges(fn, passes), r.serves)
		return a
	})
}

// letsThrough reports whether a block lets the request go on, or chooses the reply that does.
func (r *Enforcement) letsThrough(b *program.Block) bool {
	if slices.ContainsFunc(b.Values, r.Passes) {
		return true
	}
	return r.approvesDial(b) || r.tools.ChoiceIn(b).Kind == tool.Continues
}

// approvesDial reports whether b returns no error from a function that a library asks before it dials.
func (r *Enforcement) approvesDial(b *program.Block) bool {
	if !r.outcomes.hooks[b.Func] || b.Last() == nil {
		return false
	}
	return b.Last().Op == ir.Return && !b.ReturnsFailure()
}

// makesError reports whether b returns an error that is not the failure of some call.
func (r *Enforcement) makesError(b *program.Block) bool {
	if !b.ReturnsFailure() {
		return false
	}
	return !slices.ContainsFunc(b.Controls(), func(e program.Edge) bool { return r.testsFailure(e.From) })
}

// withholdingEdges returns the edges after which none of the passes can run, although one can after the other way.
func withholdingEdges(fn *program.Func, passes []*program.Block) (edges []program.Edge) {
	for _, b := range passes {
		for _, edge := range b.AllControls() {
			if b.Dominates(edge.From) {
				continue // it has run by then, and only its next turn depends on the branch
			}
			other := edge.Other()
			if slices.Contains(edges, other) {
				continue
			}
			if skipsTurn(edge, b, passes) || !slices.ContainsFunc(passes, other.Leads) {
				edges = append(edges, other)
			}
		}
	}
	return edges
}

// skipsTurn reports whether edge leads straight to pass within a bounded loop, and its other side can end the
// function without any of the passes. The next turn may still reach one, but for another address:
//
//	for _, ip := range ips {
//		if blocked(ip) { continue }
//		dial(ip)
//	}
func skipsTurn(edge program.Edge, pass *program.Block, passes []*program.Block) bool {
	loop := edge.From.Loop()
	if loop == nil || loop.Open || loop.Header == edge.From {
		return false
	}
	return edge.Other().LeadsAround(pass.Func.Ends(), passes) && slices.Contains(pass.Gates(), edge)
}

// serves reports whether an edge leads to "return x, nil" with a computed x. A cache hit avoids a dial in that way, but refuses nothing.
func (r *Enforcement) serves(edge program.Edge) bool {
	return slices.ContainsFunc(edge.From.Func.Returns, func(ret *program.Value) bool {
		if len(ret.Args) < 2 || ret.Args[0].Op == ir.Const {
			return false
		}
		if err := ret.Args[len(ret.Args)-1]; !err.Type.IsError() || !err.IsZero() {
			return false
		}
		return edge.Guards(ret.Block) && r.Refusal(ret.Block) == nil
	})
}

// actedOn returns the conditions on which fn refuses, withholds or fails, and the flags that it answers with.
func (r *Enforcement) actedOn(fn *program.Func) (found []verdict) {
	a, taken := r.actionsOf(fn), map[*program.Block]bool{}
	add := func(refusing program.Edge) {
		if taken[refusing.From] || r.onlyDenies(refusing.Other()) {
			return
		}
		taken[refusing.From] = true
		v := verdict{refusing.From.Condition(), Allows, refusing}
		if refusing.True {
			v.polarity = Denies
		}
		found = append(found, v)
	}
	for _, refusing := range a.refusing {
		add(refusing.Edge)
	}
	for _, edge := range slices.Concat(a.withholding, a.failing) {
		add(edge)
	}
	for _, v := range fn.Values {
		if value := answeredWith(v); value != nil {
			found = append(found, verdict{value: value, polarity: Allows})
		}
	}
	return found
}

// onlyDenies reports whether every return after an edge says no, and nothing is let through on the way.
func (r *Enforcement) onlyDenies(edge program.Edge) bool {
	fn := edge.From.Func
	result, polarity := r.VerdictResult(fn)
	if result < 0 || fn.Results[result].Kind != ir.Bool {
		return false
	}
	if polarity == Denies || r.outcomes.passing[fn] {
		return false
	}
	return !slices.ContainsFunc(fn.Returns, func(ret *program.Value) bool {
		mayFollow := edge.Leads(ret.Block) || ret.Block.Loop() != nil || edge.From.Loop() != nil
		return mayFollow && !ret.Args[result].IsZero()
	})
}

// answeredWith returns the flag that an instruction sends or stores under the name of an answer, or nil.
func answeredWith(v *program.Value) *program.Value {
	if v.Op != ir.Send && v.Op != ir.Store && v.Op != ir.Update {
		return nil
	}
	value, target := v.Args[len(v.Args)-1].Plain(), v.Args[0]
	if value.Type.Kind != ir.Bool || value.Op == ir.Const || value.Func() != v.Func() {
		return nil
	}
	if v.Op == ir.Update {
		target = v.Args[1]
	}
	if target.Op == ir.Alloc {
		return nil
	}
	if v.Op != ir.Send && !names.IsAnswer(target.String()) {
		return nil
	}
	return value
}

// returned returns the results of fn that may be verdicts, and the conditions that choose among them.
func (r *Enforcement) returned(fn *program.Func) (found []verdict) {
	result, polarity := r.VerdictResult(fn)
	if result < 0 {
		return nil
	}
	seen := map[*program.Block]bool{}
	add := func(edge program.Edge, meaning Polarity) {
		if seen[edge.From] {
			return
		}
		if r.onlyDenies(edge) && r.onlyDenies(edge.Other()) {
			return
		}
		seen[edge.From] = true
		found = append(found, verdict{edge.From.Condition(), meaning, program.Edge{From: edge.From, True: meaning == Denies}})
	}
	// The branches whose meaning is plain go first.
	for _, ret := range fn.Returns {
		found = append(found, verdict{value: ret.Args[result], polarity: polarity})
		for _, edge := range ret.Block.Controls() {
			if meaning := r.polarityOfEdge(edge, ret.Args[result], polarity); meaning != Unknown {
				add(edge, meaning)
			}
		}
	}
	for _, ret := range fn.Returns {
		for _, edge := range ret.Block.AllControls() {
			add(edge, Unknown)
		}
	}
	return found
}
