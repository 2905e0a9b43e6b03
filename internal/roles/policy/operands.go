package policy

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/names"
)

// A provenance says where a decision gets an operand of a test from.
type provenance struct {
	isStored       bool // it outlives the request
	isOwned        bool // it belongs to the receiver, a captured variable or a package-level variable
	isGlobal       bool
	isMany         bool // it is, or comes out of, a collection
	isConstant     bool
	isFixed        bool     // it comes from a table that is compiled in, and holds no destination
	isGiven        bool     // some of it is a text or an address that is passed in or parsed
	spellsHost     bool     // some constant in it has the form of a destination
	holdsAddresses bool     // by its type or its name
	names          []string // of the fields, variables and types on the way, innermost first
}

// An operand is a value as one function's call tree sees it. Many functions reach the same helpers.
type operand struct {
	site valueflow.Site
	fn   *program.Func
}

// nearest bounds the slices from an operand or a verdict. Stored rules are assumed to lie close to their test, and the test to its verdict.
const nearest = 1000

// provenanceOf returns where ref comes from, as far up as the parameters of fn.
func (r *Enforcement) provenanceOf(ref valueflow.Ref, fn *program.Func) provenance {
	return r.provenances.Get(operand{valueflow.SiteOf(ref), fn}, func() provenance {
		p := provenance{isConstant: true}
		isWhole := r.Slice(valueflow.Query{
			Derive: true,
			Share:  true,
			Limit:  nearest,
			Visit:  func(s *valueflow.Step) bool { return r.noteStep(&p, s, fn) },
			Origin: func(s *valueflow.Step) { p.noteOrigin(s, ref, fn) },
		}, ref)
		p.isConstant = p.isConstant && !p.isStored && isWhole
		return p
	})
}

// noteStep adds what a step shows to p, and reports whether the slice continues past it.
func (r *Enforcement) noteStep(p *provenance, s *valueflow.Step, fn *program.Func) bool {
	v := s.Value
	if isHandle(s) {
		isRead := s.From.IsOutput() && s.From.Write.Row.Effect == model.ReadAt
		if isRead && r.PlaceOf(v).Root.IsReceiver() {
			p.isStored = true
		}
		p.isConstant = false
		return false
	}
	if !isMadeOf(s) || r.isMeasured(s) || v.Type.In(model.Connection) {
		p.isConstant = false
		return false
	}
	p.isMany = p.isMany || r.holdsMany(s)
	p.holdsAddresses = p.holdsAddresses || r.isTableOfAddresses(s)
	switch {
	case v.IsOwnField():
		p.names = append(p.names, v.Symbol.Base(), v.Symbol.Qualifier())
	case v.Op == ir.Const:
		p.spellsHost = p.spellsHost || isHostName(v.Text())
	case v.Op == ir.Global:
		p.names = append(p.names, v.Symbol.Base())
		p.isFixed = p.isFixed || r.isLookupTable(v)
	case v.Op == ir.FreeVar && s.Frame == nil && v.Binding().Func() != fn:
		p.isStored, p.isOwned = true, true
		p.names = append(p.names, v.Name())
		return false
	case r.Row(s.Site(), s.Frame, model.ReadFile, model.Open, model.Restore) != nil:
		p.isStored = true
		return false
	}
	if source := r.SourceOf(s); source != "" && source != model.OwnEnv {
		p.isConstant = false
		if source == model.Destination || source == model.Resolved {
			p.isGiven = true
		}
		return false
	}
	return true
}

func (p *provenance) noteOrigin(s *valueflow.Step, start valueflow.Ref, fn *program.Func) {
	v := s.Value
	switch {
	case v.Op == ir.Global && v.Symbol.Pkg == nil:
		// A library's variable is none of the program's rules.
	case v.Op == ir.Global, v.IsReceiver():
		p.isStored, p.isOwned, p.isGlobal = true, true, p.isGlobal || v.Op == ir.Global
	case v.Op == ir.Param:
		isTable := v.Type.IsCollection() && !isDocument(v)
		if isTable || s.Path.HasOwnField() {
			p.isStored = true
		}
		if s.Path == nil && isTextOrAddress(v.Type) {
			p.isGiven = true
		}
		p.names = append(p.names, v.Name())
	case v.Op == ir.Alloc && v.Func() == fn && v.Type.Kind == ir.Map:
		// A map that is made before a loop and read in it outlives each turn.
		if v.Block.Loop() == nil && start.Value.Block.Loop() != nil {
			p.isStored = true
		}
	case v.IsOpaque() && v.Op != ir.Call && len(v.Args) == 1:
		p.isStored = true // a getter that is out of sight
	}
	if v.Op != ir.Const && v.Op != ir.Alloc {
		p.isConstant = false
	}
}

// isHandle reports whether a step is a number that a library call is given, such as a descriptor. The result is no part of it.
func isHandle(s *valueflow.Step) bool {
	if s.Via != valueflow.Computed || s.Value.Type.Kind != ir.Int || s.Value.Op == ir.Const {
		return false
	}
	return s.From.Site().IsCall() && s.From.Value.Type.Kind != ir.String
}

// isMeasured reports whether a step is an operand of a library call that yields a count or the like, and not that operand in another form.
func (r *Enforcement) isMeasured(s *valueflow.Step) bool {
	if s.Via != valueflow.Computed || s.From.IsOutput() || s.From.Value.Type.Kind != ir.Int {
		return false
	}
	call := s.From.Site()
	return call.IsOpaque() && !r.Converts(call) && s.Value.Type.IsCollection()
}

// isMadeOf reports whether a step is data that goes into the value which it was reached from.
// An error says nothing of the data beside it, and an object that is handed to a library whole is not copied into the result.
func isMadeOf(s *valueflow.Step) bool {
	t := s.Value.Type
	if s.IsFailure() || t.IsContext() {
		return false
	}
	if !s.Changed {
		return true
	}
	if isDocument(s.Value) {
		return false
	}
	return s.Path != nil || !isObjectPointer(s.Value)
}

// isObjectPointer reports whether v points to an existing struct of the program, and is not just the address of a variable or field.
func isObjectPointer(v *program.Value) bool {
	if v.Op == ir.Alloc || v.Mode&ir.Address != 0 {
		return false
	}
	return v.Type.Kind == ir.Pointer && len(v.Type.Elem.Fields) > 0
}

// isDocument reports whether v is untyped data, such as decoded JSON, in which anything may lie anywhere. Variadic arguments are not.
func isDocument(v *program.Value) bool {
	t := v.Type
	if t.Kind != ir.Slice || !t.Elem.IsAny() {
		return t.IsDocument()
	}
	return v.Op != ir.Copy || v.Args[0].Op != ir.Alloc
}

// holdsMany reports whether a step is a collection or a file, other than the bytes of one text or address.
func (r *Enforcement) holdsMany(s *valueflow.Step) bool {
	v, t := s.Value, s.Value.Type.Deref()
	if !t.IsCollection() {
		return v.Op == ir.Field && t.In(model.File)
	}
	switch {
	case v.Op == ir.Alloc, isKeyedRecord(s):
		return false
	case t.Source() != "", r.SourceOf(s) != "":
		return false
	case isBytes(t) && t.Elem.Symbol == nil:
		return !s.Changed || v.Op == ir.Field
	}
	return true
}

// isKeyedRecord reports whether a step is a map from which one object is taken by its key, and one field of that.
func isKeyedRecord(s *valueflow.Step) bool {
	if s.Value.Type.Deref().Kind != ir.Map || !s.Path.HasOwnField() {
		return false
	}
	return s.Passes(func(on *valueflow.Step) bool { return on.Value.Op == ir.Index && on.Value.Args[0].Type.Kind == ir.Map })
}

// isTableOfAddresses reports whether a step is a stored collection whose type or name says that it holds destinations.
func (r *Enforcement) isTableOfAddresses(s *valueflow.Step) bool {
	v, t := s.Value, s.Value.Type.Deref()
	switch {
	case !isFieldOrGlobal(v), t.Source() != "":
		return false
	case t.IsCollection():
		return hasDestinationEntries(t) || names.HoldsDestinations(v.Symbol.Base())
	}
	return t.IsLibrary() && names.HoldsDestinations(v.Symbol.Base())
}

func isFieldOrGlobal(v *program.Value) bool { return v.IsOwnField() || v.Op == ir.Global }

func hasDestinationEntries(collection *program.Type) bool {
	if collection.Kind == ir.Map && collection.Key.Source() == model.Destination {
		return true
	}
	return collection.Elem.Source() == model.Destination
}

// isRule reports whether the operand is a constant or an entry of a stored collection, with no input in it.
func (p provenance) isRule() bool {
	if p.isConstant {
		return true
	}
	return p.isOwned && p.isMany && !p.isGiven
}

// isFixedWords reports whether the operand is compiled in, and holds no destination.
func (p provenance) isFixedWords() bool {
	if p.isFixed {
		return true
	}
	return p.isConstant && !p.spellsHost
}

func (p provenance) isNamedForRules() bool { return slices.ContainsFunc(p.names, names.IsRules) }

// canBeRules reports whether an operand with this provenance can be the rules in a test.
func (p provenance) canBeRules(test Test, rules *program.Value) bool {
	switch {
	case p.isConstant:
		return rules.Type.Kind != ir.Int
	case !p.isStored:
		return false
	case p.isMany, test.Table != nil:
		return true
	case rules.Type.IsLibrary() && rules.Type.Source() == "":
		// It is a matcher, such as a regular expression.
		isInObject := p.isOwned && !p.isGlobal
		return isInObject || p.isNamedForRules()
	}
	// A single value is a rule only if its name says so.
	if len(p.names) == 0 {
		return false
	}
	if names.Polarity(p.names[0]) != 0 {
		return true
	}
	return p.isOwned && p.isNamedForRules()
}
