package policy

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/tool"
	"github.com/policylint/policylint/internal/roles/words"
)

// verdicts returns the values in fn that look as if they settle a request, the plainest first.
func (r *Enforcement) verdicts(fn *program.Func, declared bool) (found []verdict) {
	var refusals, passes []*program.Block
	replies := false
	for _, b := range fn.Blocks {
		replies = replies || slices.ContainsFunc(b.Values, func(v *program.Value) bool { return r.ReplyAt(v) == tool.Continues })
		if b.Index > 0 && r.Refusal(b) != nil {
			refusals = append(refusals, b)
		} else if b.Index > 0 && slices.ContainsFunc(b.Values, r.Passes) {
			passes = append(passes, b)
		}
	}
	taken := map[*program.Block]bool{}
	add := func(refusing program.Edge, g grade, why string) {
		if !taken[refusing.From] && !r.onlyDenies(refusing.Other()) {
			taken[refusing.From] = true
			sense := Allows
			if refusing.True {
				sense = Denies
			}
			found = append(found, verdict{refusing.From.Condition(), sense, refusing, g, why, replies && g == plain})
		}
	}
	for _, b := range refusals {
		for _, edge := range r.refusalGuards(b) {
			add(edge, plain, "refuses on the outcome")
		}
	}
	if result, sense := r.verdictResult(fn, declared); result >= 0 {
		found = append(found, r.returnedVerdicts(fn, result, sense)...)
	}
	for _, v := range fn.Values {
		if value := reportedVerdict(v); value != nil {
			found = append(found, verdict{value: value, sense: Allows, grade: plain, why: "answers with the outcome"})
		}
	}
	for _, b := range passes {
		g := faint
		if slices.ContainsFunc(b.Values, r.passesItself) {
			g = likely
		}
		for _, edge := range b.AllControls() {
			other, loop := edge.Other(), edge.From.Loop()
			endsSearch := loop != nil && !loop.Contains(b) && other.LeadsAround(fn.Ends(), passes)
			if !slices.ContainsFunc(passes, other.Leads) || endsSearch {
				add(other, g, "lets the request through on the outcome")
			}
		}
	}
	for _, b := range refusals {
		for _, edge := range b.AllControls() {
			if other := edge.Other(); !other.Leads(b) && !r.failsAtOnce(other) && !slices.ContainsFunc(refusals, other.Leads) {
				add(edge, likely, "may refuse on the outcome")
			}
		}
	}
	return found
}

// onlyDenies reports whether every return after an edge is a refusal, and nothing is let through on the way.
func (r *Enforcement) onlyDenies(edge program.Edge) bool {
	fn := edge.From.Func
	result, sense := r.VerdictResult(fn)
	if result < 0 || fn.Results[result].Kind != ir.Bool || sense == Denies || r.outcomes.passing[fn] {
		return false
	}
	return !slices.ContainsFunc(fn.Returns, func(ret *program.Value) bool {
		return !ret.Args[result].IsZero() && (edge.Leads(ret.Block) || ret.Block.Loop() != nil || edge.From.Loop() != nil)
	})
}

// failsAtOnce reports whether an edge leads straight to the return of an error.
func (r *Enforcement) failsAtOnce(edge program.Edge) bool {
	ret := edge.To().Last()
	if ret == nil || ret.Op != ir.Return || len(ret.Args) == 0 || slices.ContainsFunc(edge.To().Values, r.Passes) {
		return false
	}
	status := ret.Args[len(ret.Args)-1]
	return status.Type.IsError() && !status.IsZero()
}

var answering = words.Of("answer verdict allow allowed permit permitted reply ok")

// reportedVerdict returns the flag that an instruction sends or stores under the name of an answer.
func reportedVerdict(v *program.Value) *program.Value {
	if v.Op != ir.Send && v.Op != ir.Store && v.Op != ir.Update {
		return nil
	}
	value, name := v.Args[len(v.Args)-1].Plain(), v.Args[0]
	if value.Type.Kind != ir.Bool || value.Op == ir.Const || value.Func() != v.Func() {
		return nil
	}
	if v.Op == ir.Update {
		name = v.Args[1]
	}
	if !answering.Ends(name.String()) {
		return nil
	}
	return value
}

func (r *Enforcement) returnedVerdicts(fn *program.Func, result int, sense Polarity) (found []verdict) {
	const why = "returns the outcome"
	replies := slices.ContainsFunc(fn.Params, func(p *program.Value) bool {
		return p.Type.IsLibrary() && p.Type.Source() == model.Syscall
	})
	seen := map[*program.Block]bool{}
	for _, direct := range []bool{true, false} {
		for _, ret := range fn.Returns {
			edges := ret.Block.AllControls()
			if direct {
				found = append(found, verdict{value: ret.Args[result], sense: sense, grade: plain, why: why, replies: replies})
				edges = ret.Block.Controls()
			}
			for _, edge := range edges {
				meaning := r.senseOfEdge(edge, ret, result, sense)
				if seen[edge.From] || r.onlyDenies(edge) && r.onlyDenies(edge.Other()) || direct && meaning == Unknown {
					continue
				}
				seen[edge.From] = true
				refusing := program.Edge{From: edge.From, True: meaning == Denies}
				found = append(found, verdict{edge.From.Condition(), meaning, refusing, plain, why, replies})
			}
		}
	}
	return found
}

// refusalGuards also looks past branches that only choose among ways to refuse,
// and back along a run of early returns that let the request through.
func (r *Enforcement) refusalGuards(b *program.Block) []program.Edge {
	edges := b.Gates()
	for i := 0; i < len(edges); i++ {
		edge := edges[i]
		bothRefuse := r.Refusal(edge.Other().To()) != nil && r.Refusal(edge.To()) != nil
		for _, outer := range edge.From.Gates() {
			if (bothRefuse || r.succeedsAtOnce(edge.Other()) && r.succeedsAtOnce(outer.Other())) && !slices.Contains(edges, outer) {
				edges = append(edges, outer)
			}
		}
	}
	return edges
}

func (r *Enforcement) succeedsAtOnce(edge program.Edge) bool {
	ret := edge.To().Last()
	return ret != nil && ret.Op == ir.Return && len(ret.Args) > 0 && r.Refusal(edge.To()) == nil && !r.failsAtOnce(edge)
}
