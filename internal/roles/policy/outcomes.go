package policy

import (
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/names"
	"github.com/policylint/policylint/internal/roles/tool"
)

// outcomes indexes the instructions that visibly let a request through.
type outcomes struct {
	replies    map[*program.Value]tool.ReplyKind
	continuing map[*program.Func]bool  // the functions that themselves let an intercepted call go on
	passes     map[*program.Value]bool // the dials and such replies, and the calls that lead to them
	passing    map[*program.Func]bool  // the functions that hold one of those
	dialled    map[*program.Value]bool // the texts and addresses that go into a dial
	requests   map[*program.Value]bool // the messages and other values that those are taken from
	routes     map[*program.Value]bool // the values on which a dial is made
	opened     map[*program.Value]bool // the paths of files
	parsed     map[*program.Value]bool // the texts that a library parses for their host
	hooks      map[*program.Func]bool  // the functions that a library asks before it dials
}

func (r *Enforcement) indexOutcomes() {
	r.outcomes = outcomes{
		replies:    map[*program.Value]tool.ReplyKind{},
		continuing: map[*program.Func]bool{},
		passes:     map[*program.Value]bool{},
		passing:    map[*program.Func]bool{},
		dialled:    map[*program.Value]bool{},
		requests:   map[*program.Value]bool{},
		routes:     map[*program.Value]bool{},
		opened:     map[*program.Value]bool{},
		parsed:     map[*program.Value]bool{},
		hooks:      map[*program.Func]bool{},
	}
	r.indexReplies()
	r.indexDials()
	r.indexPaths()
	r.indexURLs()
	for call := range r.outcomes.passes {
		r.outcomes.passing[call.Func()] = true
	}
	for _, w := range r.Settings(model.DialHook) {
		for _, l := range r.PointsTo(valueflow.Ref{Value: w.Value}) {
			if l.Object.Kind == pointsto.Function && l.Object.Site.Symbol.Func != nil {
				r.outcomes.hooks[l.Object.Site.Symbol.Func] = true
			}
		}
	}
}

func (r *Enforcement) indexReplies() {
	o := &r.outcomes
	var continuing []*program.Func
	for _, reply := range r.tools.Replies {
		if o.replies[reply.At] = reply.Kind; reply.Kind == tool.Continues || reply.Kind == tool.Injects {
			o.passes[reply.At], o.continuing[reply.At.Func()] = true, true
			continuing = append(continuing, reply.At.Func())
		}
	}
	for fn := range program.Reaching(continuing) {
		for _, call := range fn.Callers {
			// A ptracer also resumes the call that it has just refused.
			if !call.IsOpaque() && !names.IsRefusingCall(names.Called(call)) {
				o.passes[call] = true
			}
		}
	}
}

// indexDials follows the operands of all dials back through their callers.
func (r *Enforcement) indexDials() {
	o := &r.outcomes
	var operands []valueflow.Ref
	for call := range r.Values() {
		data, dials := r.dialledBy(call)
		if !dials {
			continue
		}
		o.passes[call] = true
		r.indexHandOvers(call.Func())
		if call.Symbol != nil && call.Symbol.Row(model.Forward) != nil {
			o.requests[data[0].Plain()], data = true, nil // the next handler may be anything, so this says nothing of the callers
		}
		for _, v := range data {
			operands = append(operands, valueflow.Ref{Value: v})
		}
		if call.Mode&ir.Receiver != 0 {
			site, _ := call.Args[0].Plain().Source()
			o.routes[site] = true
		}
	}
	r.Slice(valueflow.Query{Derive: true, Ascend: true, Admit: r.CarriesDestination, Visit: func(s *valueflow.Step) bool {
		v := s.Value
		if v.Op == ir.Const || v.Op == ir.Global || !r.hasHistory(s) {
			return false
		}
		if v.IsReceiver() && s.Frame == nil {
			return false
		}
		if s.Frame != nil {
			return true
		}
		if isInCaller(s) {
			o.passes[s.Reader()] = true
		}
		o.requests[v] = true
		if s.Path.LastField() == nil && isTextOrAddress(v.Type) {
			o.dialled[v] = true
		}
		return true
	}}, operands...)
}

// indexHandOvers finds the calls that hand a connection to a function which dials. It is assumed to dial for
// that client, even if it is told no destination, since a transparent proxy asks the connection for that.
func (r *Enforcement) indexHandOvers(dialling *program.Func) {
	if !slices.ContainsFunc(dialling.Params, isConnection) {
		return
	}
	for _, call := range dialling.Callers {
		if call.Op == ir.Call && !r.outcomes.passes[call] {
			r.outcomes.passes[call] = true
			r.indexHandOvers(call.Func())
		}
	}
}

// indexPaths follows the paths that are opened or resolved back through the callers, as long as they stay whole.
func (r *Enforcement) indexPaths() {
	var paths []valueflow.Ref
	for _, call := range r.Calls(model.ReadFile, model.Open) {
		if row := r.Row(call, nil, model.ReadFile, model.Open); row != nil {
			paths = append(paths, valueflow.Ref{Value: call.Operand(row.Subject)})
		}
	}
	for _, call := range r.Calls(model.Relocate) {
		paths = append(paths, valueflow.Ref{}.WithEach(call.Arguments())...)
	}
	r.Slice(valueflow.Query{Ascend: true, Visit: func(s *valueflow.Step) bool {
		if s.Value.Op == ir.Const || s.Path != nil || s.Frame != nil {
			return false
		}
		r.outcomes.opened[s.Value] = true
		return true
	}}, paths...)
}

// indexURLs finds the texts that are parsed into a library's object, of which the host is then taken.
func (r *Enforcement) indexURLs() {
	for v := range r.Values() {
		if v.Symbol == nil || len(v.Args) != 1 || v.Args[0].Op != ir.Extract {
			continue
		}
		if r.SourceOf(&valueflow.Step{Ref: valueflow.Ref{Value: v}}) != model.Destination {
			continue
		}
		if parse, _ := v.Args[0].Source(); parse.IsOpaque() && len(parse.Args) == 1 && parse.Args[0].Type.Kind == ir.String {
			r.outcomes.parsed[parse.Args[0].Plain()] = true
		}
	}
}

func isTextOrAddress(t *program.Type) bool {
	return t.Kind == ir.String || t.Source() == model.Destination
}

// isPayload reports whether a step goes into the body, the path or the query of a request, and so does not say where that goes.
func (r *Enforcement) isPayload(s *valueflow.Step) bool {
	if s.Via != valueflow.Computed {
		return false
	}
	switch t := s.Value.Type; {
	case t.Kind == ir.Map, t.In(model.Memory):
		return true
	case t.Kind == ir.Interface && t.Source() == "":
		return true
	}
	from := s.From.Site()
	if row := r.Row(from, nil, model.Format); row != nil {
		return hasPath(from.Operand(row.Subject))
	}
	return from.Op == ir.Binary && s.Value == from.Args[1] && hasPath(from.Args[0])
}

// hasPath reports whether a text is a URL that has got past its host.
func hasPath(text *program.Value) bool {
	if text = text.Plain(); text.Op == ir.Binary {
		return slices.ContainsFunc(text.Args, hasPath)
	}
	return text.Op == ir.Const && strings.ContainsAny(strings.Replace(text.Text(), "://", "", 1), "/?")
}

// dialledBy reports whether a call connects or forwards, and returns what says where to.
func (r *Enforcement) dialledBy(call *program.Value) (operands []*program.Value, dials bool) {
	if !call.IsCall() {
		return nil, false
	}
	if row := r.Row(call, nil, model.Egress, model.Forward); row != nil {
		return call.Data(row), true
	}
	if hasKnownCallee(call) || len(call.Arguments()) == 0 {
		return nil, false
	}
	isNamedDial := call.IsOpaque() && names.IsDialling(names.Called(call))
	return call.Arguments(), isNamedDial || hasDialSignature(call)
}

// hasKnownCallee reports whether a call names a function of the program, or one with a model.
func hasKnownCallee(call *program.Value) bool {
	if call.Op != ir.Call {
		return false
	}
	return call.Symbol.Func != nil || len(call.Symbol.Rows) > 0
}

// hasDialSignature reports whether a call takes a string or an address, and returns a connection.
func hasDialSignature(call *program.Value) bool {
	results := call.ResultTypes()
	if len(results) == 0 || !results[0].In(model.Connection) {
		return false
	}
	return slices.ContainsFunc(call.Arguments(), func(arg *program.Value) bool { return isTextOrAddress(arg.Type) })
}

// ReplyAt returns how an instruction settles an intercepted call, or 0.
func (r *Enforcement) ReplyAt(v *program.Value) tool.ReplyKind { return r.outcomes.replies[v] }

// Passes reports whether an instruction lets a request through.
func (r *Enforcement) Passes(v *program.Value) bool { return r.outcomes.passes[v] }
