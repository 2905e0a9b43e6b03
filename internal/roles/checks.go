package roles

import (
	"slices"

	"github.com/policylint/policylint/internal/flow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/program"
	"github.com/policylint/policylint/internal/words"
)

// A Test is an operation that holds values against one another.
type Test struct {
	Table *program.Value // the container, if it is a lookup
	Key   *program.Value
	Sides []*program.Value // otherwise, what is compared
}

// TestAt returns the lookup or comparison that an instruction makes.
func (r *Roles) TestAt(ref flow.Ref) (test Test, ok bool) {
	switch v := ref.Value; v.Op {
	case ir.Index:
		return Test{Table: v.Args[0], Key: v.Args[1]}, v.Args[1].Op != ir.Const && !v.Args[1].IsCounter() || v.Args[0].Type.Kind == ir.Map
	case ir.Binary:
		return Test{Sides: v.Args}, (v.Type.Kind == ir.Bool || v.Text() == "&") && v.Args[1].Mode&ir.Nil == 0
	case ir.Call, ir.Invoke, ir.Extract:
		call, _ := v.Source()
		if !call.IsOpaque() || call.Op == ir.Apply {
			break
		}
		if row := r.Row(call, ref.Frame, model.Lookup, model.Search); row != nil {
			return Test{Table: call.Operand(row.Subject), Key: call.Operand(row.Key)}, true
		}
		return Test{Sides: call.Args}, v.Type.Kind == ir.Bool && len(call.Args) >= 2 && len(call.Callbacks()) == 0 && r.Row(call, ref.Frame, model.Exchange, model.Insert, model.Replace) == nil
	}
	return Test{}, false
}

// checkAt returns the check at a step, if it holds something that is judged against stored rules.
func (r *Roles) checkAt(s *flow.Step, v verdict, declared bool) *Check {
	test, ok := r.TestAt(s.Ref)
	if !ok || s.IsOutput() {
		return nil
	}
	pairs := [][2]*program.Value{{test.Table, test.Key}}
	if test.Table == nil {
		pairs = nil
		for _, rules := range test.Sides {
			for _, subject := range test.Sides {
				if rules != subject {
					pairs = append(pairs, [2]*program.Value{rules, subject})
				}
			}
		}
	}
	fn := v.value.Func()
	for _, pair := range pairs {
		rules, subject := s.With(pair[0]), s.With(pair[1])
		if subject.Value.Op == ir.Const || rules.Value.IsBuiltin("len") || rules.Value.Op == ir.Const && len(rules.Value.Text()) <= 2 || subject.Value.Type.Kind == ir.Bool || isObject(subject.Value.Type) {
			continue
		}
		// Where no call is intercepted, the only number that is compared as a destination is a port.
		if test.Table == nil && subject.Value.Type.Kind == ir.Int && len(r.Replies) == 0 && !declared && !isPortOrCall(r.Argument(subject).Value, subject.Value) {
			continue
		}
		held := r.holding(rules, fn)
		held.collection = held.collection || held.owned && len(ruleObjects(s.Frame)) > 0
		if !held.isRules(v, test, rules.Value) || held.constant && (r.MeansRefusal(rules.Value) || words.Allowing.In(rules.Value.Text())) || r.tracksDuplicates(s, test) {
			continue
		}
		if own := r.holding(subject, fn); own.owned && own.collection || own.configured && !declared {
			continue
		}
		if !declared && !(v.replies && !held.constant && holdsFlags(test)) && !r.isJudged(subject, v.grade == faint && !held.isNamed(), held.constant) {
			continue
		}
		if !held.stored {
			rules = flow.Ref{}
		}
		return &Check{Match: s, Rules: rules, Subject: subject}
	}
	return nil
}

// isObject reports whether values of type t are compared by identity, which no destination is.
func isObject(t *program.Type) bool {
	return t.Kind == ir.Pointer && !t.IsLibrary() && t.Elem.Kind == ir.Struct || t.In(model.Connection)
}

func isPortOrCall(values ...*program.Value) bool {
	return slices.ContainsFunc(values, func(v *program.Value) bool {
		return words.Destination.In(v.String()) || words.Syscall.In(v.String(), v.Type.Name())
	})
}

// ruleObjects returns the values, named as rules, whose methods a stack runs.
func ruleObjects(f *program.Frame) (objects []flow.Ref) {
	for ; f != nil; f = f.Caller {
		if call := f.Call; call.Op == ir.Call && call.Mode&ir.Receiver != 0 && singleRule.Ends(call.Args[0].Type.Name()) {
			objects = append(objects, flow.Ref{Value: call.Args[0], Frame: f.Caller})
		}
	}
	return objects
}

var singleRule = words.Of("rule")

// tracksDuplicates reports whether a lookup is in a map that the same function fills under the same key,
// to skip what it has seen, to count, or to remember a result.
func (r *Roles) tracksDuplicates(s *flow.Step, test Test) bool {
	if test.Table == nil {
		return false
	}
	if r.Row(s.Site(), nil, model.Insert) != nil {
		return true
	}
	table, loop := r.PlaceOf(test.Table), s.Value.Block.Loop()
	isScratch := table.IsLocal() && table.Root.Func() == s.Value.Func() && (loop == nil || !loop.Open)
	if !isScratch && SenseOfName(test.Table.String()) != Unknown {
		return false
	}
	return slices.ContainsFunc(s.Value.Func().Values, func(v *program.Value) bool {
		return v.Op == ir.Update && r.PlaceOf(v.Args[0]) == table && r.PlaceOf(v.Args[1]) == r.PlaceOf(test.Key) && (isScratch || v.Args[2].Op != ir.Const || isAlwaysAdded(s.Value, v))
	})
}

// isAlwaysAdded reports whether a key that a lookup misses is then added with nobody asked.
func isAlwaysAdded(lookup, update *program.Value) bool {
	controls := update.Block.Controls()
	return len(controls) == 1 && controls[0].From == lookup.Block
}

var configuration = words.Of("config option setting policy rule profile")

// A holding says where a decision gets a value from.
type holding struct {
	stored     bool // it outlives the request
	owned      bool // it belongs to the receiver, a captured variable or a global
	collection bool // it is, or comes out of, a collection
	inRules    bool // it is a field of a type that is named for rules
	constant   bool
	configured bool     // it is part of the configuration, which is validated rather than judged
	names      []string // of the fields and variables on the way, innermost first
}

// isHandle reports whether a step is a number that a library call is given, such as a descriptor. The result is no part of it.
func isHandle(s *flow.Step) bool {
	return s.Via == flow.Computed && s.Value.Type.Kind == ir.Int && s.Value.Op != ir.Const && s.From.Site().IsCall() && s.From.Value.Type.Kind != ir.String
}

// operand identifies a question about an operand of a check. Many functions reach the same helpers.
type operand struct {
	site         Site
	fn           *program.Func
	proof, local bool
}

func (r *Roles) holding(ref flow.Ref, fn *program.Func) holding {
	return remember(r.holdings, operand{site: SiteOf(ref), fn: fn}, func() holding { return r.findHolding(ref, fn) })
}

func (r *Roles) findHolding(ref flow.Ref, fn *program.Func) holding {
	h, steps := holding{constant: true}, 0
	r.Walk(flow.Query{
		Derive: true,
		Radius: radius,
		Visit: func(s *flow.Step) bool {
			if isHandle(s) {
				isFile := s.From.IsOutput() && s.From.Write.Row.Effect == model.ReadAt && r.PlaceOf(s.Value).Root.IsReceiver()
				h.constant, h.stored = false, h.stored || isFile
				return false
			}
			v := s.Value
			t := v.Type.Deref()
			isBytes := t.IsCollection() && t.Kind != ir.Map && t.Elem.Kind == ir.Int && t.Elem.Symbol == nil && s.Changed && v.Op != ir.Field
			h.collection = h.collection || v.Op == ir.Field && t.In(model.File)
			h.collection = h.collection || t.IsCollection() && !isBytes && v.Op != ir.Alloc && r.SourceOf(s) == "" && (t.Symbol == nil || t.Symbol.Source() == "")
			switch {
			case v.Op == ir.Field && v.Symbol.Owner != nil, v.Op == ir.Global:
				h.names = append(h.names, v.Symbol.Base())
				h.inRules = h.inRules || words.Rules.Ends(v.Symbol.Qualifier()) && words.Destination.In(v.Symbol.Base())
				h.configured = h.configured || v.Op == ir.Field && configuration.Ends(v.Symbol.Qualifier()) && (!s.Changed && s.Path == nil || s.Path.Has(flow.Elem))
			case v.Op == ir.FreeVar && s.Frame == nil && v.Binding().Func() != fn:
				h.stored, h.owned, h.constant = true, true, false
				h.names = append(h.names, v.Name())
				return false
			case r.Row(s.Site(), s.Frame, model.ReadFile, model.Open, model.Restore) != nil:
				h.stored, h.constant = true, false
				return false
			}
			steps++
			source := r.SourceOf(s)
			goesOn := (!v.Type.IsError() || s.IsOutput()) && (source == "" || source == model.OwnEnv)
			h.constant = h.constant && goesOn
			return goesOn
		},
		Origin: func(s *flow.Step) {
			switch v := s.Value; {
			case v.Op == ir.Global, v.IsReceiver():
				h.stored, h.owned = true, true
			case v.Op == ir.Param:
				inField := slices.ContainsFunc(s.Path.Fields(), func(f *program.Symbol) bool { return f.Owner != nil })
				h.stored = h.stored || inField || v.Type.IsCollection()
				h.names = append(h.names, v.Name())
			case v.Op == ir.Alloc && v.Func() == fn && v.Type.Kind == ir.Map && v.Block.Loop() == nil && ref.Value.Block.Loop() != nil:
				h.stored = true
			case v.IsOpaque() && v.Op != ir.Call && len(v.Args) == 1:
				h.stored = true
			}
			h.constant = h.constant && (s.Value.Op == ir.Const || s.Value.Op == ir.Alloc)
		},
	}, ref)
	h.constant = h.constant && !h.stored && steps < radius/2
	return h
}

// holdsFlags reports whether a test asks a set, or a table of verdicts, about a key.
func holdsFlags(test Test) bool {
	if test.Table == nil || test.Table.Type.Elem == nil {
		return false
	}
	elem := test.Table.Type.Elem
	isMark := elem.Kind == ir.Bool || elem.Kind == ir.Struct && len(elem.Fields) == 0 && !elem.IsLibrary() || elem.Kind == ir.Int && elem.Symbol != nil
	return isMark || test.Table.Type.Kind == ir.Slice && elem == test.Key.Type
}

func (h holding) isNamed() bool {
	return h.inRules || slices.ContainsFunc(h.names, func(name string) bool { return SenseOfName(name) != Unknown || words.Rules.In(name) })
}

// isRules reports whether what is held can be the rules of a verdict.
func (h holding) isRules(v verdict, test Test, rules *program.Value) bool {
	named := h.isNamed()
	if len(h.names) > 0 && SenseOfName(h.names[0]) == Unknown && (words.NotRules.Ends(h.names[0]) && !(v.grade == plain && holdsFlags(test)) || v.grade < plain && words.NotRules.In(h.names...)) {
		return false
	}
	if h.constant {
		return v.grade == plain && rules.Type.Kind != ir.Int && !rules.IsZero() && (rules.Op != ir.Const || len(rules.Text()) > 2)
	}
	if !h.stored {
		return false
	}
	if table := test.Table; table != nil && v.grade < plain && !named && table.Type.Kind == ir.Map {
		// Without a word of refusal, a map of objects or addresses is a routing table or a pool.
		kind := table.Type.Elem.Kind
		return kind != ir.Pointer && kind != ir.Interface && kind != ir.Signature && kind != ir.String && kind != ir.Chan && (v.grade == likely || holdsFlags(test))
	}
	isMatcher := rules.Type.IsLibrary() && (rules.Type.Deref().Symbol.Source() == "" || test.Table != nil)
	return h.collection || test.Table != nil || (h.owned || named) && isMatcher || len(h.names) > 0 && (SenseOfName(h.names[0]) != Unknown || v.grade == plain && h.owned && named)
}

// radius bounds, in steps, the searches for signs of what an operand is. Any sign lies close by.
const radius = 250

// nameAscents is how many callers up a name still says what a parameter is.
const nameAscents = 1

// nameDistance is the most steps that may lie between a value and what shows it to be a destination.
const nameDistance = 24

// locating holds the words that make a name a destination wherever they stand, as in "hostOnly".
var locating = words.Of("host domain url ip dst dest")

// isJudged reports whether a value is a destination or part of an intercepted call.
// If proof is asked for, names do not count; if local is set, the callers of its function do not.
func (r *Roles) isJudged(ref flow.Ref, proof, local bool) bool {
	return remember(r.judged, operand{SiteOf(ref), ref.Value.Func(), proof, local}, func() bool { return r.showsDestination(ref, proof, local) })
}

func (r *Roles) showsDestination(ref flow.Ref, proof, local bool) bool {
	inbound := false
	var named *flow.Step
	var reached []*program.Value
	sure := r.Find(flow.Query{Derive: true, Ascend: !local, Radius: radius, Visit: func(s *flow.Step) bool {
		source := r.SourceOf(s)
		if s.Within && s.From.Value.Type.Kind != ir.Struct && s.From.Value.Op != ir.Alloc || r.Passes(s.Site()) || r.Row(s.Site(), nil, model.ReadFile, model.Open) != nil {
			return false
		}
		return (!s.Value.Type.IsError() || s.IsOutput()) && (source == "" || source == model.GuestMemory || source == model.Destination)
	}}, ref, func(s *flow.Step) bool {
		if s.Value.Op == ir.Const {
			return false
		}
		reached = append(reached, s.Value)
		source, names := r.SourceOf(s), Names(s)
		if s.From != nil && s.From.Passes(isDecoding) {
			// What a message was called says nothing of the field that was taken from it.
			return source == model.Syscall || r.ReadsToolMemory(s)
		}
		if input := r.Row(s.Site(), s.Frame, model.Input); input != nil {
			names = append(names, s.Site().Operand(input.Key).Text())
		}
		if s.Ascents > nameAscents {
			names = nil
		}
		for _, name := range names {
			if s.Path.LastField() != nil && !words.Inbound.In(name) {
				break // the name is that of the whole, and only a field is wanted
			}
			if words.Inbound.In(name) && words.Destination.In(name) {
				inbound = inbound || named == nil || s.Value.Func() == named.Value.Func()
			} else if named == nil && (words.Destination.Ends(name) || locating.Starts(name) && !words.PID.In(name) || words.Syscall.In(name) && s.Value.Type.Deref().Kind <= ir.String) {
				named = s
			}
		}
		inbound = inbound || source == model.Inbound
		if t := s.Value.Type.Deref().Symbol; named == nil && s.Ascents <= nameAscents+1 && (source == model.Destination || t != nil && (t.Source() == model.Destination || s.Path == nil && (words.Syscall.Ends(t.Name) || t.Source() == model.Syscall))) {
			named = s
		}
		return source == model.Syscall || source == model.SyscallArgs || r.ReadsToolMemory(s)
	})
	// A destination is parsed, tidied and passed along; it does not come out of a long computation.
	if named != nil && len(named.Chain()) > nameDistance {
		named = nil
	}
	return sure != nil || !inbound && (named != nil && !proof || r.isDialled(ref, reached))
}

func isDecoding(s *flow.Step) bool { return s.IsOutput() && s.Write.Row.Effect == model.Decode }

// isDialled reports whether the outermost function of ref connects to one of the values.
func (r *Roles) isDialled(ref flow.Ref, values []*program.Value) bool {
	fn := Stack(ref)[0].Value.Func()
	dialled, known := r.dialled[fn]
	if !known {
		var args []flow.Ref
		for _, call := range fn.Values {
			if call.IsCall() && r.Passes(call) {
				for _, arg := range call.Arguments() {
					args = append(args, flow.Ref{Value: arg})
				}
			}
		}
		dialled = map[*program.Value]bool{}
		r.Walk(flow.Query{Derive: true, Radius: 2 * radius, Visit: func(s *flow.Step) bool {
			t := s.Value.Type
			if t.Kind == ir.String && s.Value.Op != ir.Const || t.Deref().Symbol != nil && t.Deref().Symbol.Source() == model.Destination {
				dialled[s.Value] = true
			}
			return (s.Frame == nil || s.Frame.Depth < passDepth) && !t.IsError() && (s.Path != nil || t.IsLibrary() || t.Deref().Kind != ir.Struct)
		}}, args...)
		r.dialled[fn] = dialled
	}
	return slices.ContainsFunc(values, func(v *program.Value) bool { return dialled[v] })
}
