package policy

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// This file tells rules from the other tables that a destination is looked up in.

// isLookupTable reports whether a package-level variable is filled once, by its
// package's initializer, from constants of which none is a destination: a list of keywords, say.
func (r *Enforcement) isLookupTable(global *program.Value) bool {
	return r.lookupTables.Get(global.Symbol, func() bool {
		writes := r.WritesTo(global)
		if slices.ContainsFunc(writes, func(w *valueflow.Write) bool { return !w.At.Func().IsInitializer() }) {
			return false
		}
		var stored []valueflow.Ref
		for _, w := range writes {
			stored = append(stored, valueflow.Ref{Value: w.Value})
		}
		hasWords, hasOthers := false, false
		r.Slice(valueflow.Query{Derive: true, Heap: true, Visit: func(s *valueflow.Step) bool {
			switch v := s.Value; {
			case v.Op == ir.Const && v.Text() != "":
				hasWords = true
				hasOthers = hasOthers || isHostName(v.Text())
			case v.IsOpaque() && len(v.Args) == 0:
				hasWords = true
			}
			hasOthers = hasOthers || !r.isCompiledIn(s)
			return !hasOthers
		}}, stored...)
		return hasWords && !hasOthers
	})
}

// isCompiledIn reports whether a step, behind what an initializer stores, can be the same in every run and is no address.
func (r *Enforcement) isCompiledIn(s *valueflow.Step) bool {
	switch {
	case s.Distant && !s.Value.Func().IsInitializer() && s.Frame == nil:
		return false
	case r.SourceOf(s) != "", s.Value.Type.Source() != "":
		return false
	}
	return r.Row(s.Site(), nil, model.ReadFile, model.Open) == nil
}

// tableOf returns the fields and variables that lead to the collection which a check reads.
func (r *Enforcement) tableOf(check *Check) (way []*program.Value) {
	r.Slice(valueflow.Query{Visit: func(s *valueflow.Step) bool {
		if isFieldOrGlobal(s.Value) {
			way = append(way, s.Value)
			t := s.Value.Type.Deref()
			return !t.IsCollection() || t.Source() == model.Destination
		}
		return true
	}}, check.Rules)
	return way
}

// changesTable reports whether the decision itself, or the helper that looks, writes the collection that a check reads.
func (r *Enforcement) changesTable(check *Check) bool {
	way := r.tableOf(check)
	isTable := func(symbol *program.Symbol) bool {
		return slices.ContainsFunc(way, func(v *program.Value) bool { return v.Symbol == symbol })
	}
	return slices.ContainsFunc(slices.Concat(check.Decision.Func.Values, check.Match.Value.Func().Values), func(v *program.Value) bool {
		if v.Op != ir.Store && v.Op != ir.Update && r.Row(v, nil, model.Insert, model.Remove) == nil {
			return false
		}
		place := r.PlaceOf(v.Args[0])
		if last := place.Path.LastField(); last != nil {
			return !place.IsLocal() && isTable(last.Head)
		}
		return place.Root.Op == ir.Global && isTable(place.Root.Symbol)
	})
}

// fillsOnMiss reports whether a check looks up an entry that is no flag, and the decision or its helper then
// calls a function that adds one under the same key. That is the shape of a cache or a table of connections:
//
//	if c, ok := p.conns[host]; ok { return c }
//	return p.open(host)
func (r *Enforcement) fillsOnMiss(check *Check) bool {
	test, _ := r.TestAt(check.Match.Ref)
	way := r.tableOf(check)
	if test.Table == nil || test.holdsFlags() || len(way) == 0 {
		return false
	}
	writes := r.WritesOf(way[0].Symbol)
	if way[0].Op == ir.Global {
		writes = r.WritesTo(way[0])
	}
	var fillers []*program.Func
	for _, w := range writes {
		if w.Path.Has(program.Elem) && !w.IsLocal() {
			fillers = append(fillers, w.At.Func())
		}
	}
	filling := program.Reaching(fillers)
	fills := func(asking *program.Value, keys ...*program.Value) bool {
		isKey := func(arg *program.Value) bool {
			if arg.Op == ir.Const || arg.Type.IsContext() {
				return false
			}
			return slices.ContainsFunc(keys, func(key *program.Value) bool { return r.PlaceOf(key) == r.PlaceOf(arg) })
		}
		return slices.ContainsFunc(asking.Func().Values, func(call *program.Value) bool {
			if call == asking || !slices.ContainsFunc(call.Callees(), func(fn *program.Func) bool { return filling[fn] }) {
				return false
			}
			return asking.Precedes(call) && slices.ContainsFunc(call.Args, isKey)
		})
	}
	if fills(check.Site(), r.Argument(check.Subject).Value) {
		return true
	}
	return slices.ContainsFunc(check.Match.Frame.Calls(), func(call *program.Value) bool { return fills(call, call.Arguments()...) })
}

// routes reports whether the entry that a lookup finds is where the request is sent.
func (r *Enforcement) routes(check *Check) bool {
	for f := check.Match.Frame; f != nil; f = f.Caller {
		if len(f.Callee.Results) > 0 && f.Callee.Results[0].Kind == ir.Signature {
			return true // it picks a handler
		}
	}
	lookup := check.Match.Site()
	if test, _ := r.TestAt(check.Match.Ref); test.Table == nil || test.holdsFlags() {
		return false
	}
	entry := lookup.Result(0)
	if r.outcomes.routes[lookup] || r.outcomes.requests[entry] {
		return true
	}
	return entry != nil && entry.Type.In(model.Connection)
}

// fetches reports whether a decision looks up a text or an object to return it, as a getter does, and has no refusal for a miss.
// A lookup below a call that returns a bool does not count.
func (r *Enforcement) fetches(check *Check) bool {
	test, _ := r.TestAt(check.Match.Ref)
	fn, entry := check.Decision.Func, check.Match.Site().Result(0)
	if test.Table == nil || test.holdsFlags() || entry == nil {
		return false
	}
	if n := len(fn.Results); n > 0 && !fn.Results[n-1].IsError() {
		if entry.Type.Kind == ir.Pointer && fn.Results[0] == entry.Type {
			return true
		}
	}
	if len(r.actionsOf(fn).refusing) > 0 || slices.ContainsFunc(check.Match.Frame.Calls(), givesFlag) {
		return false
	}
	if entry.Type.Kind == ir.Bool || len(fn.Results) == 0 {
		return entry.Type.Kind == ir.String
	}
	if fn.Results[0].Deref() == entry.Type.Deref() {
		return true
	}
	return len(fn.Results) > 1 && fn.Results[0].Kind != ir.Bool
}

// translates reports whether a lookup only finds the name that the decision, or its caller, goes on to judge:
//
//	if name := p.names[ip]; name != "" { host = name }
//	return p.allowed[host]
func (r *Enforcement) translates(check *Check) bool {
	test, _ := r.TestAt(check.Match.Ref)
	if test.Table == nil || test.holdsFlags() {
		return false
	}
	judgesEntry := func(other *Check) bool {
		isOtherText := other.Match.Value != check.Match.Value && other.Subject.Value.Type.Kind == ir.String
		return isOtherText && slices.Contains(r.lookupsBehind(other.Subject), check.Match.Site())
	}
	if slices.ContainsFunc(check.Decision.Checks, judgesEntry) {
		return true
	}
	return slices.ContainsFunc(check.Decision.Func.Callers, func(call *program.Value) bool {
		if call.Type.Kind != ir.String {
			return false
		}
		caller := r.candidateOf(call.Func())
		return caller != nil && slices.ContainsFunc(caller.Checks, judgesEntry)
	})
}

// lookupsBehind returns the lookups whose entries a text may be made of.
func (r *Enforcement) lookupsBehind(text valueflow.Ref) []*program.Value {
	return r.lookups.Get(text, func() (lookups []*program.Value) {
		isText := func(s *valueflow.Step) bool { return s.From.Value.Type.Kind == ir.String || s.Path != nil }
		r.Slice(valueflow.Query{Derive: true, Share: true, Limit: nearest, Admit: isText, Visit: func(s *valueflow.Step) bool {
			if test, _ := r.TestAt(s.Ref); test.Table != nil {
				lookups = append(lookups, s.Site())
			}
			return true
		}}, text)
		return lookups
	})
}

func givesFlag(call *program.Value) bool { return call.Type.Kind == ir.Bool }

// searchesRequests reports whether the rules of a check lie in a table of the very objects that its subject is taken from, such as one of connections.
func (r *Enforcement) searchesRequests(check *Check) bool {
	requests := r.requestTypesOf(check)
	return slices.ContainsFunc(r.tableOf(check), func(v *program.Value) bool {
		table := v.Type.Deref()
		return table.IsCollection() && table.Elem.Kind == ir.Pointer && requests[table.Elem.Elem]
	})
}

// requestTypesOf returns the program's own structs in which the subject of a check is handed to its decision.
func (r *Enforcement) requestTypesOf(check *Check) map[*program.Type]bool {
	types := map[*program.Type]bool{}
	r.Slice(valueflow.Query{Derive: true, Admit: r.keepsWhole, Limit: nearest, Origin: func(s *valueflow.Step) {
		if s.Value.Op != ir.Param || s.Value.IsReceiver() || s.Path.Has(program.Elem) {
			return
		}
		for _, field := range s.Path.Fields() {
			types[field.Owner] = field.Owner != nil
		}
	}}, check.Subject)
	return types
}

// isInEditor reports whether a check is made by a helper that changes its receiver, and says only whether that has worked.
func (r *Enforcement) isInEditor(check *Check) bool {
	fn := check.Match.Value.Func()
	if fn == check.Decision.Func || fn.Receiver() == nil || len(r.actionsOf(fn).refusing) > 0 {
		return false
	}
	return returnsOnlySuccess(fn) && r.Changes(fn.Receiver())
}

// returnsOnlySuccess reports whether the results of fn are (), (error) or (bool, error).
func returnsOnlySuccess(fn *program.Func) bool {
	switch results := fn.Results; len(results) {
	case 0:
		return true
	case 1:
		return results[0].IsError()
	case 2:
		return results[0].Kind == ir.Bool && results[1].IsError()
	}
	return false
}

// inspectsContent reports whether the call that makes a check is repeated with some bytes that are no destination, as by a scanner for secrets.
func (r *Enforcement) inspectsContent(check *Check) bool {
	return slices.ContainsFunc(append(check.Match.Frame.Calls(), check.Match.Site()), func(call *program.Value) bool {
		return call.Op == ir.Call && slices.ContainsFunc(call.Func().Values, func(other *program.Value) bool {
			return other.Op == ir.Call && other.Symbol == call.Symbol && r.differsByContent(call, other)
		})
	})
}

// differsByContent reports whether two calls of one function differ in one argument alone, for which the second has content.
func (r *Enforcement) differsByContent(call, other *program.Value) bool {
	var differing []*program.Value
	for i, arg := range other.Args {
		if r.PlaceOf(arg) != r.PlaceOf(call.Args[i]) {
			differing = append(differing, arg)
		}
	}
	if len(differing) != 1 || r.sieves.destinations.Of(valueflow.Ref{Value: differing[0]})&(address|named) != 0 {
		return false
	}
	texts := differing
	if texts[0].Op == ir.Phi {
		texts = texts[0].Args
	}
	return slices.ContainsFunc(texts, func(v *program.Value) bool { return v.Op == ir.Convert && isBytes(v.Args[0].Type) })
}
