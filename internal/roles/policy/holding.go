package policy

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/words"
)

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
func isHandle(s *valueflow.Step) bool {
	return s.Via == valueflow.Computed && s.Value.Type.Kind == ir.Int && s.Value.Op != ir.Const && s.From.Site().IsCall() && s.From.Value.Type.Kind != ir.String
}

// operand identifies a question about an operand of a check. Many functions reach the same helpers.
type operand struct {
	site         valueflow.Site
	fn           *program.Func
	proof, local bool
}

func (r *Enforcement) holding(ref valueflow.Ref, fn *program.Func) holding {
	return r.holdings.Get(operand{site: valueflow.SiteOf(ref), fn: fn}, func() holding { return r.findHolding(ref, fn) })
}

func (r *Enforcement) findHolding(ref valueflow.Ref, fn *program.Func) holding {
	h, steps := holding{constant: true}, 0
	r.Slice(valueflow.Query{
		Derive: true,
		Radius: radius,
		Visit: func(s *valueflow.Step) bool {
			if isHandle(s) {
				isFile := s.From.IsOutput() && s.From.Write.Row.Effect == model.ReadAt && r.PlaceOf(s.Value).Root.IsReceiver()
				h.constant, h.stored = false, h.stored || isFile
				return false
			}
			v := s.Value
			h.collection = h.collection || r.holdsMany(s)
			switch {
			case v.IsOwnField(), v.Op == ir.Global:
				h.names = append(h.names, v.Symbol.Base())
				h.inRules = h.inRules || words.Rules.Ends(v.Symbol.Qualifier()) && words.Destination.In(v.Symbol.Base())
				isSetting := !s.Changed && s.Path == nil || s.Path.Has(program.Elem)
				h.configured = h.configured || isSetting && v.Op == ir.Field && configuration.Ends(v.Symbol.Qualifier())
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
			goesOn := !s.IsFailure() && (source == "" || source == model.OwnEnv)
			h.constant = h.constant && goesOn
			return goesOn
		},
		Origin: func(s *valueflow.Step) {
			switch v := s.Value; {
			case v.Op == ir.Global, v.IsReceiver():
				h.stored, h.owned = true, true
			case v.Op == ir.Param:
				h.stored = h.stored || s.Path.HasOwnField() || v.Type.IsCollection()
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

// holdsMany reports whether a step is a collection or a file, other than the bytes of one text or address.
func (r *Enforcement) holdsMany(s *valueflow.Step) bool {
	v, t := s.Value, s.Value.Type.Deref()
	if !t.IsCollection() {
		return v.Op == ir.Field && t.In(model.File)
	}
	isBytes := t.Kind != ir.Map && t.Elem.Kind == ir.Int && t.Elem.Symbol == nil && s.Changed && v.Op != ir.Field
	return !isBytes && v.Op != ir.Alloc && r.SourceOf(s) == "" && t.Source() == ""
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
	return h.inRules || slices.ContainsFunc(h.names, func(name string) bool { return NamesPolarity(name) || words.Rules.In(name) })
}

// isNamedOtherwise reports whether what is held is named as a pool, a counter or the like. A plain verdict outweighs most such names.
func (h holding) isNamedOtherwise(g grade, test Test) bool {
	switch {
	case len(h.names) == 0 || NamesPolarity(h.names[0]):
		return false
	case g == plain:
		return words.NotRules.Ends(h.names[0]) && !holdsFlags(test)
	}
	return words.NotRules.In(h.names...)
}

// isRules reports whether what is held can be the rules of a verdict.
func (h holding) isRules(v verdict, test Test, rules *program.Value) bool {
	named := h.isNamed()
	if h.isNamedOtherwise(v.grade, test) {
		return false
	}
	if h.constant {
		return v.grade == plain && rules.Type.Kind != ir.Int && !rules.IsZero() && (rules.Op != ir.Const || isWord(rules))
	}
	if !h.stored {
		return false
	}
	if table := test.Table; table != nil && v.grade < plain && !named && table.Type.Kind == ir.Map {
		// Without a word of refusal, a map of objects or addresses is a routing table or a pool.
		switch table.Type.Elem.Kind {
		case ir.Pointer, ir.Interface, ir.Signature, ir.String, ir.Chan:
			return false
		}
		return v.grade == likely || holdsFlags(test)
	}
	isMatcher := rules.Type.IsLibrary() && rules.Type.Source() == ""
	if h.collection || test.Table != nil || (h.owned || named) && isMatcher {
		return true
	}
	// A single value is a rule only if its name says so.
	return len(h.names) > 0 && (NamesPolarity(h.names[0]) || v.grade == plain && h.owned && named)
}

// radius bounds, in steps, the searches for signs of what an operand is. Any sign lies close by.
const radius = 250
