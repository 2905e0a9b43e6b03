package live

import (
	"go/token"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/names"
)

// findEvents finds the handlers, the callbacks that libraries keep, and the event loops.
func (r *Liveness) findEvents() {
	served := r.servedMethods()
	waits := map[*program.Func]bool{}
	for _, fn := range r.Funcs {
		if c := r.weighHandler(fn, served); c.Level() != evidence.Rejected {
			r.add(&Entry{Func: fn, Evidence: c})
		}
		for _, l := range fn.Loops() {
			if r.isEventLoop(l, waits) {
				r.add(&Entry{Func: fn, Loop: l, Evidence: showing(evidence.AwaitsEvents, "it waits for events in a loop")})
			}
		}
	}
}

func showing(f evidence.Feature, text string) (c evidence.Case) {
	c.Add(f, "%s", text)
	return c
}

// servedMethods returns the methods that are registered with an RPC server.
// Of a value that is registered as some interface, as with gRPC, only the methods of that are served.
func (r *Liveness) servedMethods() map[*program.Func]bool {
	served := map[*program.Func]bool{}
	for _, call := range r.Calls(model.Serve) {
		r.Slice(valueflow.Query{Ascend: true, Visit: func(s *valueflow.Step) bool {
			t := s.Value.Type
			if t.Kind == ir.Interface {
				return true
			}
			for _, m := range t.Deref().Methods {
				hides := func(on *valueflow.Step) bool { return !on.Value.Type.IsAny() && !on.Value.Type.HasMethod(m.Name) }
				if !s.Passes(hides) {
					served[t.Method(m.Name)] = true
				}
			}
			return false
		}}, valueflow.Ref{Value: call.Operand(call.Symbol.Row(model.Serve).Subject)})
	}
	return served
}

func (r *Liveness) weighHandler(fn *program.Func, served map[*program.Func]bool) (c evidence.Case) {
	if fn.Pos().Line == 0 {
		return c
	}
	if why := r.whyHandler(fn, served); why != "" {
		return showing(evidence.HandlesRequests, why)
	}
	for _, call := range fn.Callers {
		if call.Mode&ir.Go != 0 && waitsFirst(fn) {
			return showing(evidence.AwaitsEvents, "it runs in a goroutine that waits for an event")
		}
		if given := weighCallback(fn, call); given.Weight() > c.Weight() {
			c = given
		}
	}
	return c
}

func (r *Liveness) whyHandler(fn *program.Func, served map[*program.Func]bool) string {
	params, recv := argumentsOf(fn), fn.Receiver()
	if isHTTPHandler(params) {
		return "it is an HTTP handler"
	}
	if !token.IsExported(fn.Name()) {
		return ""
	}
	if served[fn] {
		return "it is registered as an RPC method"
	}
	if len(fn.Callers) > 0 {
		return ""
	}
	if len(fn.Results) == 2 && takesRPC(params) {
		return "it has the form of an RPC handler"
	}
	if recv == nil || len(r.Boxes(recv.Type)) == 0 {
		return ""
	}
	if names.IsHandler(fn.Name()) || slices.ContainsFunc(params, IsPeer) {
		return "a library calls it for each request"
	}
	return ""
}

// argumentsOf returns the parameters of fn, without any receiver.
func argumentsOf(fn *program.Func) []*program.Value {
	if fn.Receiver() != nil {
		return fn.Params[1:]
	}
	return fn.Params
}

func isHTTPHandler(params []*program.Value) bool {
	return len(params) == 2 && params[0].Type.Is("net/http", "ResponseWriter") && params[1].Type.Is("net/http", "Request")
}

func takesRPC(params []*program.Value) bool {
	return len(params) == 2 && params[0].Type.IsContext() && names.IsRequest(params[1].Type.Name())
}

// IsPeer reports whether v is a connection or a request.
func IsPeer(v *program.Value) bool { return v.Type.In(model.Connection, model.Request) }
