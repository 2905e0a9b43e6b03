package aliasing

import (
	"go/token"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/tool"
	"github.com/policylint/policylint/internal/rule/check"
)

// A reach is a value that tool code can get hold of.
type reach struct {
	valueflow.Ref
	typ    *program.Type
	access string         // how the tool spells it
	site   *program.Value // the hand-over, send or return that gives it away
	from   *reach
	scope  *scope
}

// A scope is a function that the tool calls. Its receiver is the object that the tool holds.
type scope struct {
	fn       *program.Func
	receiver *reach // nil for a function or a bound method, whose receiver is in sight
}

// A visitor is told what a tool can get hold of. If it returns false, the search goes no further there.
type visitor struct {
	value    func(*reach) bool
	callable func(*reach) bool // scope.fn can be called; Ref is unset
}

type reacher struct {
	*check.Subject
	visitor
	queue []*reach
	seen  map[reached]bool
	ways  map[way]int
}

type reached struct {
	valueflow.Ref
	typ      *program.Type
	receiver *reach
}

// A way is the last step to a value: the field that holds it, and that which holds the receiver that returns it.
type way struct {
	from            valueflow.Ref // without a path
	typ             *program.Type
	field, receiver *program.Symbol
}

// maxWays is how often the same last step is taken. Types that refer to one another have more paths than could ever be listed.
const maxWays = 16

func (at *reach) way() way {
	w := way{from: at.With(at.Value), typ: at.typ, field: at.lastField()}
	if at.scope != nil && at.scope.receiver != nil {
		w.receiver = at.scope.receiver.lastField()
	}
	return w
}

func (at *reach) lastField() *program.Symbol {
	if last := at.Path.LastField(); last != nil {
		return last.Head
	}
	return nil
}

// explore visits, nearest first, all that tool code can get from the values that cross a boundary.
func explore(s *check.Subject, b *tool.Boundary, v visitor) {
	r := &reacher{Subject: s, visitor: v, seen: map[reached]bool{}, ways: map[way]int{}}
	for _, given := range b.Given {
		r.add(&reach{Ref: valueflow.Ref{Value: given}, typ: given.Type, access: given.String(), site: b.At})
	}
	for budget := s.NewBudget(b.At.Func()); len(r.queue) > 0 && budget.Spend(1); r.queue = r.queue[1:] {
		if next := r.queue[0]; r.value(next) {
			r.expand(next)
		}
	}
}

// maxRepeats is how often a type may recur on the way to a value, which ends the search of recursive types.
const maxRepeats = 2

func (r *reacher) add(next *reach) {
	id := reached{Ref: next.Ref, typ: next.typ}
	if next.scope != nil {
		id.receiver = next.scope.receiver
	}
	if next.typ == nil || next.typ.IsBasic() && len(next.typ.Methods) == 0 || next.typ.IsError() || r.seen[id] || !r.mayLeadToPolicy(next.typ) {
		return
	}
	repeats := 0
	for outer := next.from; outer != nil; outer = outer.from {
		callsAgain := outer.scope != next.scope && outer.scope != nil && next.scope != nil && outer.scope.fn == next.scope.fn
		if callsAgain || outer.typ == next.typ && outer.typ.Kind != ir.Interface {
			repeats++
		}
	}
	if way := next.way(); repeats < maxRepeats && r.ways[way] < maxWays {
		r.ways[way]++
		r.seen[id] = true
		r.queue = append(r.queue, next)
	}
}

// mayLeadToPolicy rules out a library's types, of which nothing is known but whether decisions read them.
func (r *reacher) mayLeadToPolicy(t *program.Type) bool {
	return !t.IsLibrary() || t.Kind != ir.Struct && (t.Kind != ir.Pointer || r.Policy.IsContainer(t) || t.Elem.Kind != ir.Struct || t.In(model.ScriptTable))
}

func (r *reacher) part(of *reach, step *program.Symbol, t *program.Type) {
	next := *of
	next.from, next.typ, next.Path = of, t, r.Append(of.Path, step)
	next.access += r.Prepend(step, nil).String()
	r.add(&next)
}

func (r *reacher) expand(at *reach) {
	t := at.typ
	if t.Kind == ir.Pointer {
		t = t.Elem
	}
	switch t.Kind {
	case ir.Map:
		r.part(at, program.Key, t.Key)
		fallthrough
	case ir.Slice, ir.Array, ir.Chan:
		r.part(at, program.Elem, t.Elem)
	case ir.Struct:
		if t.In(model.ScriptTable) {
			r.part(at, program.Elem, at.Value.Type)
		}
		for _, field := range t.Fields {
			if isVisible(field) {
				r.part(at, field, field.Type)
			}
		}
	case ir.Pointer:
		next := *at
		next.from, next.typ = at, t
		r.add(&next)
	case ir.Interface, ir.TypeParam, ir.UnsafePointer:
		r.expandDynamic(at)
	case ir.Signature:
		for _, origin := range at.origins(r.Subject, at.Ref) {
			if fn := origin.Value.Symbol; (origin.Value.Op == ir.Closure || origin.Value.Op == ir.Bound) && fn.Func != nil {
				r.call(at, &scope{fn: fn.Func}, at.access+"()")
			}
		}
	}
	for _, m := range t.Methods {
		if m.Symbol != nil && m.Symbol.Func != nil && token.IsExported(m.Name) {
			r.call(at, &scope{m.Symbol.Func, at}, at.access+"."+m.Name+"()")
		}
	}
}

// isVisible reports whether another package can name a field, or the fields that it promotes.
func isVisible(field *program.Symbol) bool {
	return token.IsExported(field.Base()) || field.Base() == field.Type.Name() && field.Type.Deref().Kind == ir.Struct
}

// expandDynamic goes on with what an interface holds, since a tool can assert any type.
func (r *reacher) expandDynamic(at *reach) {
	at.walk(r.Subject, at.Ref, func(s *valueflow.Step, in *scope) bool {
		v := s.Value
		if s.Path != nil {
			return true
		}
		if row := r.Row(v, s.Frame, model.ContextPut); row != nil && r.canLookUp(v.Operand(row.Key)) {
			held := v.Data(row)[0]
			r.add(&reach{Ref: s.With(held), typ: held.Type, access: at.access + ".Value(…)", site: v, from: at, scope: in})
		}
		isBoxedPointer := v.Type.Kind == ir.Pointer && s.From != nil && s.From.Value.Op == ir.Box
		kind := v.Type.Deref().Kind
		hidesType := kind == ir.Interface && !isBoxedPointer || kind == ir.TypeParam || kind == ir.Tuple || kind == ir.UnsafePointer
		if hidesType || s.IsOutput() || v.Op == ir.Const {
			return true
		}
		r.add(&reach{Ref: s.Ref, typ: v.Type, access: at.access, site: siteOf(s, at.site), from: at, scope: in})
		return false
	}, nil)
}

// canLookUp reports whether code outside a package can get the value that a context holds under key.
func (r *reacher) canLookUp(key *program.Value) bool {
	plain := key.Plain()
	if name := plain.Type.Name(); name == "" && plain.Op == ir.Const || token.IsExported(name) || token.IsExported(plain.Name()) {
		return true
	}
	if load := key.Args; len(load) > 0 && load[0].IsGlobalLoad() && token.IsExported(load[0].Args[0].Symbol.Name) {
		return true
	}
	return slices.ContainsFunc(r.Calls(model.ContextGet), func(get *program.Value) bool {
		fn := get.Func()
		return program.SameKey(key, get.Arguments()[0]) && token.IsExported(fn.Name()) && slices.ContainsFunc(fn.Returns, func(ret *program.Value) bool {
			return len(ret.Args) > 0 && r.Find(valueflow.Query{}, valueflow.Ref{Value: ret.Args[0]}, func(s *valueflow.Step) bool { return s.Value == get }) != nil
		})
	})
}

func (r *reacher) call(at *reach, in *scope, access string) {
	if !r.callable(&reach{access: access, site: at.site, from: at, scope: in}) {
		return
	}
	for _, ret := range in.fn.Returns {
		for _, result := range ret.Args {
			site := at.site
			if ret.HasPos() {
				site = ret
			}
			r.add(&reach{Ref: valueflow.Ref{Value: result}, typ: result.Type, access: access, site: site, from: at, scope: in})
		}
	}
	// An iterator, or any function that takes a callback, hands the tool what it passes to it.
	for _, v := range in.fn.Values {
		if v.Op == ir.Apply && v.Args[0].Plain().Op == ir.Param {
			for _, arg := range v.Arguments() {
				r.add(&reach{Ref: valueflow.Ref{Value: arg}, typ: arg.Type, access: access + "[i]", site: v, from: at, scope: in})
			}
		}
	}
}

// walk follows a value of the reach's scope to its origins, and from a receiver on to the object that the tool holds.
func (at *reach) walk(s *check.Subject, ref valueflow.Ref, visit func(*valueflow.Step, *scope) bool, origin func(*valueflow.Step)) {
	in := at.scope
	bound := in != nil && in.receiver != nil
	s.Slice(valueflow.Query{Heap: !bound, Ascend: true, Origin: origin, Visit: func(step *valueflow.Step) bool {
		if v := step.Value; in != nil && v.Op == ir.Param && v.Func() == in.fn && step.Frame == nil && (bound || !v.IsReceiver()) {
			if v.IsReceiver() {
				outer := in.receiver.Ref
				outer.Path = s.Join(outer.Path, step.Path)
				in.receiver.walk(s, outer, visit, origin)
			}
			return false
		}
		return visit == nil || visit(step, in)
	}}, ref)
}

func (at *reach) origins(s *check.Subject, ref valueflow.Ref) (origins []*valueflow.Step) {
	at.walk(s, ref, nil, func(origin *valueflow.Step) { origins = append(origins, origin) })
	return origins
}

// siteOf returns the send by which a value gets to the tool, or else site.
func siteOf(s *valueflow.Step, site *program.Value) *program.Value {
	for _, step := range s.Chain() {
		if w := step.Write; w != nil && (w.At.Op == ir.Send || w.At.Op == ir.Select) {
			return w.At
		}
	}
	return site
}
