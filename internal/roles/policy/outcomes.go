package policy

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/memo"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/names"
	"github.com/policylint/policylint/internal/roles/tool"
	"github.com/policylint/policylint/internal/roles/words"
)

// outcomes indexes the instructions that visibly turn a request down or let it through.
type outcomes struct {
	replies  map[*program.Value]tool.ReplyKind
	passing  map[*program.Func]bool // functions that let a request through, themselves or by a near callee
	refusing memo.Map[string, bool] // what was made of each text
}

// passDepth is how many helpers may lie between a branch and the dial that it guards.
const passDepth = 3

func (r *Enforcement) indexOutcomes() {
	o := outcomes{replies: map[*program.Value]tool.ReplyKind{}, passing: map[*program.Func]bool{}}
	sites := r.Calls(model.Egress)
	for _, reply := range r.tools.Replies {
		if o.replies[reply.At] = reply.Kind; reply.Kind == tool.Continues || reply.Kind == tool.Injects {
			sites = append(sites, reply.At)
		}
	}
	for range passDepth {
		var callers []*program.Value
		for _, site := range sites {
			if fn := site.Func(); !o.passing[fn] {
				o.passing[fn] = true
				callers = append(callers, fn.Callers...)
			}
		}
		sites = callers
	}
	r.outcomes = o
}

// ReplyAt returns how an instruction settles an intercepted call, or 0.
func (r *Enforcement) ReplyAt(v *program.Value) tool.ReplyKind { return r.outcomes.replies[v] }

// Passes reports whether an instruction lets a request through.
func (r *Enforcement) Passes(v *program.Value) bool {
	switch kind := r.ReplyAt(v); {
	case kind != 0:
		return kind == tool.Continues || kind == tool.Injects
	case !v.IsCall():
		return false
	case r.Row(v, nil, model.Egress) != nil:
		return true
	case v.IsOpaque():
		return dialling.Starts(names.Called(v)) || v.Op == ir.Invoke && v.Symbol.Is("net/http", "Handler.ServeHTTP")
	}
	return !words.Refuses(names.Called(v)) && slices.ContainsFunc(v.Callees(), func(fn *program.Func) bool { return r.outcomes.passing[fn] })
}

// passesItself reports whether an instruction is the very call or reply that lets a request through.
func (r *Enforcement) passesItself(v *program.Value) bool {
	return len(v.Callees()) == 0 && r.Passes(v)
}

var dialling = words.Of("dial forward connect")

// Refusal returns the instruction by which a block visibly turns a request down, or nil.
func (r *Enforcement) Refusal(b *program.Block) *program.Value {
	for _, v := range b.Values {
		if v.Op != ir.Phi && (v.Op != ir.Binary || v.Text() == "+") && r.refuses(v) && !r.onlyLogs(b) {
			return v
		}
	}
	if len(b.Succs) == 1 {
		from := slices.Index(b.Succs[0].Preds, b)
		for _, v := range b.Succs[0].Values {
			if v.Op == ir.Phi && r.MeansRefusal(v.Args[from]) {
				return v
			}
		}
	}
	return nil
}

// onlyLogs reports whether a block writes a log line and then rejoins the way that skips it.
func (r *Enforcement) onlyLogs(b *program.Block) bool {
	if len(b.Succs) != 1 || !slices.ContainsFunc(b.Preds, func(p *program.Block) bool { return slices.Contains(p.Succs, b.Succs[0]) }) {
		return false
	}
	if next := b.Succs[0].Values; len(next) > 0 && next[0].Op == ir.Phi {
		return false
	}
	return !slices.ContainsFunc(b.Values, func(v *program.Value) bool {
		return v.IsCall() && r.Row(v, nil, model.Log) == nil && len(v.Users()) == 0 || v.Op == ir.Send || v.Op == ir.Store && v.Args[0].Op != ir.Index
	})
}

func (r *Enforcement) refuses(v *program.Value) bool {
	switch {
	case r.ReplyAt(v) == tool.Refuses:
		return !r.isRelayed(v.Args[1])
	case v.Op == ir.Return && len(v.Args) > 0 && v.Args[len(v.Args)-1].Op == ir.Const && r.saysRefusal(v.Name()):
		return true
	case v.Op == ir.Store && v.Args[1].Op == ir.Const && v.Args[1].Int() == httpForbidden:
		return true
	case v.Op == ir.Load || v.Op == ir.Box:
		return r.MeansRefusal(v) && slices.ContainsFunc(v.Users(), func(user *program.Value) bool {
			return user.Op != ir.Binary && !(user.Op == ir.Call && user.Type.Kind == ir.Bool)
		})
	case v.IsCall() && v.Type.Kind == ir.Bool:
		return false
	case v.IsCall():
		if r.Row(v, nil, model.Refuse) != nil || r.isNamedForRefusing(v) {
			return true
		}
		if slices.ContainsFunc(v.Args, func(arg *program.Value) bool { return arg.Op == ir.Const && arg.Int() == httpForbidden }) {
			return true
		}
	case v.Op == ir.Index:
		return false
	}
	return slices.ContainsFunc(v.Args, func(arg *program.Value) bool { return arg.Op == ir.Const && r.MeansRefusal(arg) })
}

// isNamedForRefusing reports whether the name of what a call calls says so. One that makes or gets a block of something does not.
func (r *Enforcement) isNamedForRefusing(call *program.Value) bool {
	name := names.Called(call)
	return words.Denying.In(name) && r.saysRefusal(name) && !(alsoNouns.Ends(name) && alsoNouns.Ends(call.Type.Name()))
}

var alsoNouns = words.Of("block")

// isRelayed reports whether an errno comes from a call that failed, and so is no verdict.
func (r *Enforcement) isRelayed(errno *program.Value) bool {
	return slices.ContainsFunc(r.LocalOrigins(valueflow.Ref{Value: errno}), func(o *valueflow.Step) bool {
		return o.Site().IsCall() || o.Value.Op == ir.Alloc || o.Passes(func(s *valueflow.Step) bool { return s.Value.Op == ir.Assert })
	})
}

const httpForbidden = 403

// MeansRefusal reports whether a constant or error says that something is denied.
func (r *Enforcement) MeansRefusal(v *program.Value) bool {
	switch v.Op {
	case ir.Const:
		return r.saysRefusal(v.Name()) || words.Denying.Ends(v.Name()) || r.saysRefusal(v.Text())
	case ir.Box:
		return r.MeansRefusal(v.Args[0]) || v.Type.IsError() && r.saysRefusal(v.Args[0].Type.Name())
	case ir.Load:
		if global := v.Args[0]; global.Op == ir.Global && v.Type.IsError() {
			made := v.Plain()
			return r.saysRefusal(global.Symbol.Name) || made.IsCall() && len(made.Args) > 0 && made.Args[0].Op == ir.Const && r.MeansRefusal(made.Args[0])
		}
	}
	return false
}

func (r *Enforcement) saysRefusal(text string) bool {
	return len(text) >= len("deny") && r.outcomes.refusing.Get(text, func() bool { return words.Refuses(text) })
}
