package roles

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/declared"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/install"
	"github.com/policylint/policylint/internal/roles/inventory"
	"github.com/policylint/policylint/internal/roles/live"
)

// Ways returns the ways to widen policy that is certain.
func (r *Roles) Ways() (ways []inventory.Way) {
	isRepeat := r.repeats()
	for _, e := range r.Escalations() {
		entry := function(e.Func, e.Pos())
		for _, in := range e.Installs {
			if in.Level == evidence.Certain && !isRepeat(e, in) {
				ways = append(ways, r.wayTo(in, e, entry))
			}
		}
	}
	return ways
}

// repeats returns a function that reports whether the way from an entry point to an install belongs to another entry point.
//
// Where one entry point leads to another, the way belongs to the inner one if that is a handler
// behind a middleware, and to the outer one if the inner is only a helper that looks like a handler.
func (r *Roles) repeats() func(*Escalation, *install.Install) bool {
	type route struct {
		entry *program.Func
		to    *program.Value
	}
	starts, passes := map[route]bool{}, map[route]bool{}
	for _, e := range r.Escalations() {
		for _, in := range e.Installs {
			starts[route{e.Func, in.At.Value}] = e.Kind == live.Event && e.Loop == nil
			for f := in.At.Frame; f != nil; f = f.Caller {
				if f.Callee != e.Func {
					passes[route{f.Callee, in.At.Value}] = true
				}
			}
		}
	}
	isMiddleware := func(in *install.Install) bool {
		for f := in.At.Frame; f != nil; f = f.Caller {
			if f.Call.Op != ir.Call && starts[route{f.Callee, in.At.Value}] && !isOnlyCalled(f.Callee) {
				return true
			}
		}
		return false
	}
	return func(e *Escalation, in *install.Install) bool {
		way := route{e.Func, in.At.Value}
		isHelper := starts[way] && passes[way] && isOnlyCalled(e.Func)
		return isHelper || isMiddleware(in)
	}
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
