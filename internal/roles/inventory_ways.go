package roles

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/declared"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/install"
	"github.com/policylint/policylint/internal/roles/inventory"
	"github.com/policylint/policylint/internal/roles/ledger"
	"github.com/policylint/policylint/internal/roles/live"
)

// Ways returns the ways to widen policy that is certain.
func (r *Roles) Ways() (ways []inventory.Way) {
	for _, e := range r.Escalations() {
		entry := function(e.Func, e.Pos())
		for _, in := range e.Installs {
			if in.Level == evidence.Certain && !r.isRepeat(e, in) {
				ways = append(ways, r.wayTo(in, e, entry))
			}
		}
	}
	return ways
}

// A leg is a function on the way to an install.
type leg struct {
	fn *program.Func
	to *program.Value
}

// nesting says where one entry point leads to another.
type nesting struct {
	starts map[leg]bool // a handler reaches the install
	passes map[leg]bool // so does another entry point, through that function
}

func (r *Roles) nesting() *nesting {
	if r.nested != nil {
		return r.nested
	}
	n := &nesting{map[leg]bool{}, map[leg]bool{}}
	for _, e := range r.Escalations() {
		for _, in := range e.Installs {
			n.starts[leg{e.Func, in.At.Value}] = e.Kind == live.Event && e.Loop == nil
			for f := in.At.Frame; f != nil; f = f.Caller {
				if f.Callee != e.Func {
					n.passes[leg{f.Callee, in.At.Value}] = true
				}
			}
		}
	}
	r.nested = n
	return n
}

// handlerOn returns the handler to which the way to an install hands the request on, if that is an entry point itself.
func (r *Roles) handlerOn(in *install.Install) *program.Func {
	for f := in.At.Frame; f != nil; f = f.Caller {
		if f.Call.Op != ir.Call && r.nesting().starts[leg{f.Callee, in.At.Value}] && !isOnlyCalled(f.Callee) {
			return f.Callee
		}
	}
	return nil
}

// OnlyForwards reports whether e is a middleware that leaves both an install and its records to a handler.
func (r *Roles) OnlyForwards(e *Escalation, in *install.Install) bool {
	handler := r.handlerOn(in)
	isOutside := func(op *ledger.Op) bool {
		return !slices.ContainsFunc(valueflow.Stack(op.At), func(at valueflow.Ref) bool { return at.Value.Func() == handler })
	}
	return handler != nil && !slices.ContainsFunc(e.Records[in], isOutside)
}

// isRepeat reports whether the way from an entry point to an install belongs to another entry point:
// to a handler behind this middleware, or to the caller of this helper, which only looks like a handler.
func (r *Roles) isRepeat(e *Escalation, in *install.Install) bool {
	n, way := r.nesting(), leg{e.Func, in.At.Value}
	isHelper := n.starts[way] && n.passes[way] && isOnlyCalled(e.Func)
	return isHelper || r.handlerOn(in) != nil
}

// isOnlyCalled reports whether fn is neither taken as a value nor called through an interface.
func isOnlyCalled(fn *program.Func) bool {
	return len(fn.Makers) == 0 && !slices.ContainsFunc(fn.Callers, func(call *program.Value) bool { return call.Op != ir.Call })
}

func (r *Roles) wayTo(in *install.Install, e *Escalation, entry inventory.Function) inventory.Way {
	at := in.At.Value
	w := inventory.Way{Entry: entry, Writer: inventory.Function{Symbol: r.writerOf(in), Pos: at.Pos()}, Target: in.Target}
	for _, v := range append(in.At.Frame.Calls(), at) {
		if fn := v.Func(); !isWrapper(fn) {
			w.Chain = append(w.Chain, inventory.Hop{Symbol: declarationOf(fn), Name: fn.Symbol.String()})
		}
	}
	switch {
	case r.Declares("install", at):
		w.Target, w.Chain = "", append(w.Chain, inventory.Hop{Symbol: w.Writer.Symbol, Name: w.Writer.Symbol.Name()})
	case in.Cell != nil && declared.SymbolOf(in.Cell.Symbol) != "":
		w.Target = string(declared.SymbolOf(in.Cell.Symbol))
	}
	for _, op := range e.Records[in] {
		ledger := r.declared.Callee("ledger", op.At.Value)
		if ledger == "" {
			ledger = declarationOf(op.At.Value.Func())
		}
		w.Ledgers = append(w.Ledgers, ledger)
	}
	return w
}

// writerOf returns the function that makes an install, or that is declared to be one.
func (r *Roles) writerOf(in *install.Install) inventory.Symbol {
	if callee := r.declared.Callee("install", in.At.Value); callee != "" {
		return callee
	}
	return declarationOf(in.At.Value.Func())
}

// review applies what the user says of an entry point: that it is one, or that it does not lead to some writers.
func (r *Roles) review(e *Escalation) {
	symbol := e.Func.Outermost().Symbol
	if r.declared.Gives(declared.ListedEntry, symbol) && e.Evidence.Level() < evidence.Certain {
		e.Evidence.Add(evidence.Declared, "it is in the reviewed inventory")
	}
	e.Installs = slices.DeleteFunc(e.Installs, func(in *install.Install) bool {
		return r.declared.Withdraws("entry", symbol) || r.declared.Withdraws(declared.EntryOf(r.writerOf(in)), symbol)
	})
}
