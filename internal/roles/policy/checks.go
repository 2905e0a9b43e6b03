package policy

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/words"
)

// A Test is an operation that holds values against one another.
type Test struct {
	Table *program.Value // the container, if it is a lookup
	Key   *program.Value
	Sides []*program.Value // otherwise, what is compared
}

// TestAt returns the lookup or comparison that an instruction makes.
func (r *Enforcement) TestAt(ref valueflow.Ref) (test Test, ok bool) {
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
		compares := v.Type.Kind == ir.Bool && len(call.Args) >= 2 && len(call.Callbacks()) == 0
		return Test{Sides: call.Args}, compares && r.Row(call, ref.Frame, model.Exchange, model.Insert, model.Replace) == nil
	}
	return Test{}, false
}

// checkAt returns the check at a step, if it holds something that is judged against stored rules.
func (r *Enforcement) checkAt(s *valueflow.Step, v verdict, declared bool) *Check {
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
	for _, pair := range pairs {
		rules, subject := s.With(pair[0]), s.With(pair[1])
		if !r.mayBeOperands(rules, subject, test, declared) {
			continue
		}
		held := r.holding(rules, v.value.Func())
		held.collection = held.collection || held.owned && len(ruleObjects(s.Frame)) > 0
		isVerdictWord := held.constant && (r.MeansRefusal(rules.Value) || words.Allowing.In(rules.Value.Text()))
		if !held.isRules(v, test, rules.Value) || isVerdictWord || r.tracksDuplicates(s, test) {
			continue
		}
		// Rules that are held against rules, or against the configuration, are being validated.
		if own := r.holding(subject, v.value.Func()); own.owned && own.collection || own.configured && !declared {
			continue
		}
		takenAsJudged := declared || v.replies && !held.constant && holdsFlags(test)
		if !takenAsJudged && !r.isJudged(subject, v.grade == faint && !held.isNamed(), held.constant) {
			continue
		}
		if !held.stored {
			rules = valueflow.Ref{}
		}
		return &Check{Match: s, Rules: rules, Subject: subject}
	}
	return nil
}

// mayBeOperands rules out, by their form alone, operands that cannot be rules and what those judge.
func (r *Enforcement) mayBeOperands(rules, subject valueflow.Ref, test Test, declared bool) bool {
	t := subject.Value.Type
	switch {
	case subject.Value.Op == ir.Const, t.Kind == ir.Bool, isObject(t):
		return false
	case rules.Value.Plain().IsGlobalLoad() && rules.Value.Plain().Type.Kind == ir.Bool:
		return false // a library's name for true or false
	case rules.Value.IsBuiltin("len"), rules.Value.Op == ir.Const && !isWord(rules.Value):
		return false
	case test.Table == nil && t.Kind == ir.Int && len(r.tools.Replies) == 0 && !declared:
		// Where no call is intercepted, the only number that is compared as a destination is a port.
		return isPortOrCall(r.Argument(subject).Value, subject.Value)
	}
	return true
}

// isWord reports whether a constant is a string that is longer than a separator.
func isWord(constant *program.Value) bool { return len(constant.Text()) > len("::") }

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
func ruleObjects(f *program.Frame) (objects []valueflow.Ref) {
	for ; f != nil; f = f.Caller {
		if call := f.Call; call.Op == ir.Call && call.Mode&ir.Receiver != 0 && singleRule.Ends(call.Args[0].Type.Name()) {
			objects = append(objects, valueflow.Ref{Value: call.Args[0], Frame: f.Caller})
		}
	}
	return objects
}

var singleRule = words.Of("rule")

// tracksDuplicates reports whether a lookup is in a map that the same function fills under the same key,
// to skip what it has seen, to count, or to remember a result.
func (r *Enforcement) tracksDuplicates(s *valueflow.Step, test Test) bool {
	if test.Table == nil {
		return false
	}
	if r.Row(s.Site(), nil, model.Insert) != nil {
		return true
	}
	table, loop := r.PlaceOf(test.Table), s.Value.Block.Loop()
	isScratch := table.IsLocal() && table.Root.Func() == s.Value.Func() && (loop == nil || !loop.Open)
	if !isScratch && NamesPolarity(test.Table.String()) {
		return false
	}
	return slices.ContainsFunc(s.Value.Func().Values, func(v *program.Value) bool {
		fills := v.Op == ir.Update && r.PlaceOf(v.Args[0]) == table && r.PlaceOf(v.Args[1]) == r.PlaceOf(test.Key)
		return fills && (isScratch || v.Args[2].Op != ir.Const || isAlwaysAdded(s.Value, v))
	})
}

// isAlwaysAdded reports whether a key that a lookup misses is then added with nobody asked.
func isAlwaysAdded(lookup, update *program.Value) bool {
	controls := update.Block.Controls()
	return len(controls) == 1 && controls[0].From == lookup.Block
}

// errorDepth is how many calls below a refusal an unexplained error may come from and still be a verdict.
const errorDepth = 2

// verdictRadius is shared by the plain verdicts of one function. What has a longer history is the answer of a parser or an interpreter.
const verdictRadius = 10_000

// checksBehind returns the checks that a verdict depends on, short of those that belong to other decisions.
func (r *Enforcement) checksBehind(v verdict, declared bool, seen map[valueflow.Ref]bool) (checks []*Check) {
	fn := v.value.Func()
	// A plain verdict is followed through a great many wrappers. One that is merely likely is not worth that.
	q := valueflow.Query{Derive: true, Control: true, Radius: radius}
	if v.grade == plain {
		q.Radius = max(verdictRadius-len(seen), radius)
	}
	q.Visit = func(s *valueflow.Step) bool {
		call, _ := s.Value.Source()
		switch {
		case seen[s.Ref], s.Frame == nil && s.Value.Func() != fn && s.Value.Func().Parent != fn, !CarriesVerdict(s):
			return false
		case s.Value.Type.IsError() && call.IsCall() && !r.mayBeVerdict(s, v.grade):
			return false
		case call.IsCall() && (r.Passes(call) || r.CallsDecision(call)):
			return false
		}
		seen[s.Ref] = true
		check := r.checkAt(s, v, declared)
		if check != nil {
			check.Guard, check.Polarity = v.guard, r.PolarityAt(s, v.sense)
			checks = append(checks, check)
		}
		return check == nil
	}
	r.Slice(q, valueflow.Ref{Value: v.value})
	return checks
}

// mayBeVerdict reports whether the error that a call returns may be a verdict, and not just a failure.
func (r *Enforcement) mayBeVerdict(err *valueflow.Step, g grade) bool {
	call := err.Site()
	if call.IsOpaque() && len(call.Targets()) == 0 && r.Row(call, err.Frame, model.Combine, model.Lookup) == nil {
		return false
	}
	return g != faint && (err.Frame == nil || err.Frame.Depth < errorDepth)
}

// CarriesVerdict keeps the search for checks away from how texts and collections are put together:
// those matter only as the operands of a check, or where they are an enumerated verdict.
func CarriesVerdict(s *valueflow.Step) bool {
	if s.Within {
		t := s.Value.Type
		return !s.From.Changed && (t.Kind == ir.Bool || (t.Kind == ir.Int || t.Kind == ir.String) && t.Symbol != nil)
	}
	if s.Via != valueflow.Computed {
		return !s.IsOutput() || !s.Write.Derived
	}
	if from := s.From.Value; from.Op == ir.Binary && from.Type.Kind == ir.Bool {
		return slices.ContainsFunc(from.Args, func(arg *program.Value) bool {
			return arg.Op == ir.Const || arg.Plain().IsGlobalLoad()
		}) && !s.Value.IsBuiltin("len")
	}
	switch t := s.Value.Type; t.Kind {
	case ir.Bool, ir.Tuple, ir.Interface:
		return true
	case ir.Int:
		return !s.From.Site().IsCall()
	}
	return false
}
