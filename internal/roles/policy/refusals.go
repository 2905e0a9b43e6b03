package policy

import (
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/names"
	"github.com/policylint/policylint/internal/roles/tool"
)

const httpForbidden = 403

// Refusal returns the instruction by which a block visibly turns a request down, or nil.
func (r *Enforcement) Refusal(b *program.Block) *program.Value {
	return r.refusals.Get(b, func() *program.Value {
		if i := slices.IndexFunc(b.Values, r.isRefusal); i >= 0 {
			return b.Values[i]
		}
		if choice := r.tools.ChoiceIn(b); choice.Kind == tool.Refuses {
			return choice.At
		}
		if i := slices.IndexFunc(b.Values, r.isWordedRefusal); i >= 0 && !r.onlyLogs(b) {
			return b.Values[i]
		}
		return r.chosenRefusal(b)
	})
}

// chosenRefusal returns the phi whose operand from b is a refusal. If b branches, the operand is only a default, and counts only if it is status 403.
func (r *Enforcement) chosenRefusal(b *program.Block) *program.Value {
	for _, next := range b.Succs {
		from := slices.Index(next.Preds, b)
		for _, v := range next.Values {
			if v.Op != ir.Phi {
				break
			}
			if len(b.Succs) == 1 && r.MeansRefusal(v.Args[from]) && !picksMessage(v) {
				return v
			}
			if isForbidden(v.Args[from]) && next.Dominator() == b {
				return v
			}
		}
	}
	return nil
}

func isForbidden(v *program.Value) bool { return v.Op == ir.Const && v.Int() == httpForbidden }

// picksMessage reports whether a phi only chooses among sentences. One that may be empty is a reason, which stands for a verdict.
func picksMessage(phi *program.Value) bool {
	isNoSentence := func(arg *program.Value) bool { return arg.Op != ir.Const || !strings.Contains(arg.Text(), " ") }
	return !slices.ContainsFunc(phi.Args, isNoSentence)
}

// isRefusal reports whether an instruction refuses in the terms of a protocol: with an errno, a status or a packet's verdict.
func (r *Enforcement) isRefusal(v *program.Value) bool {
	switch {
	case r.ReplyAt(v) == tool.Refuses:
		return !r.isRelayed(v.Args[1])
	case v.Op == ir.Store:
		return isForbidden(v.Args[1]) || r.StoreRow(v, model.Refuse) != nil
	case v.IsCall() && v.Type.Kind != ir.Bool:
		return r.Row(v, nil, model.Refuse) != nil || slices.ContainsFunc(v.Args, isForbidden)
	}
	return false
}

// isWordedRefusal reports whether an instruction uses a constant, an error or a function that is named as a refusal.
func (r *Enforcement) isWordedRefusal(v *program.Value) bool {
	switch v.Op {
	case ir.Phi, ir.Index:
		return false
	case ir.Binary:
		if v.Text() != "+" {
			return false
		}
	case ir.Load, ir.Box:
		return r.MeansRefusal(v) && slices.ContainsFunc(v.Users(), func(user *program.Value) bool { return !isComparison(user) })
	case ir.Return:
		if len(v.Args) > 0 && v.Args[len(v.Args)-1].Op == ir.Const && r.saysRefusal(v.Name()) {
			return true
		}
	case ir.Call, ir.Invoke, ir.Apply:
		if v.Type.Kind == ir.Bool {
			return false
		}
		// NewBlock(), which returns a Block, is a constructor and no refusal.
		if names.IsRefusingCall(names.Called(v)) && !isDataNamedAsRefusal(v.Type) {
			return true
		}
	}
	return slices.ContainsFunc(v.Args, func(arg *program.Value) bool { return arg.Op == ir.Const && r.MeansRefusal(arg) })
}

func isDataNamedAsRefusal(t *program.Type) bool {
	return !t.IsError() && names.IsRefusingConstant(t.Name())
}

func isComparison(v *program.Value) bool {
	if v.Op == ir.Call {
		return v.Type.Kind == ir.Bool
	}
	return v.Op == ir.Binary
}

// onlyLogs reports whether a block writes a log line and then rejoins the way that skips it.
func (r *Enforcement) onlyLogs(b *program.Block) bool {
	skipsB := func(p *program.Block) bool { return slices.Contains(p.Succs, b.Succs[0]) }
	if len(b.Succs) != 1 || !slices.ContainsFunc(b.Preds, skipsB) {
		return false
	}
	if next := b.Succs[0].Values; len(next) > 0 && next[0].Op == ir.Phi {
		return false
	}
	return !slices.ContainsFunc(b.Values, func(v *program.Value) bool {
		switch {
		case v.IsCall():
			return r.Row(v, nil, model.Log) == nil && len(v.Users()) == 0
		case v.Op == ir.Store:
			return v.Args[0].Op != ir.Index // an element is one of the log's arguments
		}
		return v.Op == ir.Send
	})
}

// isRelayed reports whether an errno comes from a call that failed, and so is no verdict.
func (r *Enforcement) isRelayed(errno *program.Value) bool {
	return r.Find(valueflow.Query{}, valueflow.Ref{Value: errno}, func(s *valueflow.Step) bool {
		v := s.Value
		if v.Op == ir.Alloc && v.Type.Elem.IsStatus() {
			return true
		}
		return v.Op == ir.Assert || s.Site().IsOpaque()
	}) != nil
}

// MeansRefusal reports whether a constant or error says that something is denied.
func (r *Enforcement) MeansRefusal(v *program.Value) bool {
	switch {
	case v.Op == ir.Const:
		isNamed := v.Name() != "" && names.IsRefusingConstant(v.Name())
		return isNamed || r.saysRefusal(v.Text())
	case v.Op == ir.Box:
		if r.MeansRefusal(v.Args[0]) {
			return true
		}
		return v.Type.IsError() && r.isRefusingError(v.Args[0].Type)
	case v.IsGlobalLoad() && v.Type.IsError():
		return r.saysRefusal(v.Args[0].Symbol.Name) || r.isMadeFromRefusal(v.Plain())
	}
	return false
}

// isMadeFromRefusal reports whether an error comes from a call such as errors.New("denied").
func (r *Enforcement) isMadeFromRefusal(err *program.Value) bool {
	if !err.IsCall() || len(err.Args) == 0 {
		return false
	}
	return err.Args[0].Op == ir.Const && r.MeansRefusal(err.Args[0])
}

// isRefusingError reports whether the name of an error type, or the one message that it has, speaks of refusal.
func (r *Enforcement) isRefusingError(t *program.Type) bool {
	if r.saysRefusal(t.Name()) {
		return true
	}
	message := t.Deref().Method("Error")
	if message == nil || len(message.Blocks) != 1 {
		return false
	}
	return slices.ContainsFunc(message.Values, func(v *program.Value) bool {
		return v.Op == ir.Const && r.saysRefusal(v.Text())
	})
}

func (r *Enforcement) saysRefusal(text string) bool {
	return text != "" && r.wordings.Get(text, func() bool { return names.IsRefusal(text) })
}

// failsAtOnce reports whether an edge leads straight to the return of an error.
func (r *Enforcement) failsAtOnce(edge program.Edge) bool {
	return edge.To().ReturnsFailure() && !slices.ContainsFunc(edge.To().Values, r.Passes)
}

// GivesUp reports whether one way out of a branch returns an error that is no refusal.
func (r *Enforcement) GivesUp(branch *program.Block) bool {
	return slices.ContainsFunc(branch.Succs, func(b *program.Block) bool { return b.ReturnsFailure() && r.Refusal(b) == nil })
}

// testsFailure reports whether a branch only asks if some call went wrong.
func (r *Enforcement) testsFailure(b *program.Block) bool {
	cond := b.Condition()
	if cond.Op != ir.Binary || !cond.Args[0].Type.IsError() {
		return false
	}
	call, _ := cond.Args[0].Plain().Source()
	return !slices.ContainsFunc(call.Callees(), func(fn *program.Func) bool { return r.candidateOf(fn) != nil })
}

// refusingEdges returns the edges that lead towards the refusal in b, and whose other way cannot.
// A refusal that answers a failure, such as a token that cannot be had, is no outcome of the branches before that.
func (r *Enforcement) refusingEdges(b *program.Block) []program.Edge {
	edges := b.Gates()
	for i := 0; i < len(edges); i++ {
		edge := edges[i]
		if r.testsFailure(edge.From) {
			continue
		}
		for _, outer := range edge.From.Gates() {
			if !slices.Contains(edges, outer) && r.alsoGuards(outer, edge, b) {
				edges = append(edges, outer)
			}
		}
	}
	return edges
}

// alsoGuards reports whether the refusal in b, which the edge inner leads to, also depends on an outer edge.
func (r *Enforcement) alsoGuards(outer, inner program.Edge, b *program.Block) bool {
	if r.Refusal(inner.To()) != nil && r.Refusal(inner.Other().To()) != nil {
		return true // inner only chooses among ways to refuse
	}
	spared := outer.Other()
	if spared.Leads(b) && outer.From.Loop() == nil {
		return false
	}
	return !r.failsAtOnce(spared) && r.Refusal(spared.To()) == nil
}
