package policy

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/names"
	"github.com/policylint/policylint/internal/roles/tool"
)

func (r *Enforcement) findPolicy() {
	r.Policy = &Policy{byField: map[*program.Symbol]*Cell{}, containers: map[*program.Type]bool{}, readOf: map[valueflow.Ref]Read{}}
	r.requests = map[*program.Type]bool{}
	for _, d := range r.Decisions {
		for _, check := range d.Checks {
			for t, holds := range r.requestTypesOf(check) {
				if holds && d.Level() == evidence.Certain {
					r.requests[t] = true
				}
			}
		}
	}
	for _, d := range r.Decisions {
		for _, check := range d.Checks {
			if check.Rules.Value != nil {
				r.traceRules(check)
			}
		}
	}
	r.findRulesOfDeclared()
	owners := map[*program.Type]bool{}
	for _, cell := range r.Policy.Cells {
		if cell.Symbol != nil && cell.Symbol.Owner != nil {
			owners[cell.Symbol.Owner] = true
		}
	}
	r.findOtherRules(owners)
	r.findSwitches()
	r.findDeclaredPolicy()
	for _, cell := range r.Policy.Cells {
		cell.Cache = cell.Symbol != nil && slices.ContainsFunc(r.WritesOf(cell.Symbol), r.remembersVerdict)
	}
}

// remembersVerdict reports whether a write keeps the outcome of a check or of a decision in a table.
func (r *Enforcement) remembersVerdict(w *valueflow.Write) bool {
	if w.Value == nil || !w.Path.Has(program.Elem) {
		return false
	}
	site, _ := w.Value.Plain().Source()
	return r.matches[site] || r.CallsDecision(site)
}

// findOtherRules finds the tables, kept beside the rules, in which a decision looks up something other than the destination.
func (r *Enforcement) findOtherRules(owners map[*program.Type]bool) {
	for _, d := range r.Decisions {
		seen := map[valueflow.Ref]bool{}
		at := func(s *valueflow.Step) *Check {
			test, _ := r.TestAt(s.Ref)
			if !slices.ContainsFunc(test.pairs(), func(p pair) bool { return r.liesBesideRules(s.With(p.rules), owners) }) {
				return nil
			}
			return r.checkAt(s, d.Func, true)
		}
		onOwner := func(s *valueflow.Step) bool { return len(s.Site().Args) > 0 && owners[s.Site().Args[0].Type.Deref()] }
		for _, v := range d.verdicts {
			for _, check := range r.checksBehind(v, seen, at, onOwner) {
				if check.Decision = d; check.Rules.Value != nil {
					r.traceRules(check)
				}
			}
		}
	}
}

func (r *Enforcement) liesBesideRules(table valueflow.Ref, owners map[*program.Type]bool) bool {
	last := r.PlaceOf(r.Argument(table).Value).Path.LastField()
	if last == nil || !owners[last.Head.Owner] || r.Policy.Cell(last.Head) != nil {
		return false
	}
	return last.Head.Type.IsCollection() && names.IsRules(last.Head.Qualifier())
}

// traceRules adds the fields and containers that hold a check's rules to the policy.
func (r *Enforcement) traceRules(check *Check) {
	inField := false
	r.sliceRules(check, check.Decision.Level() == evidence.Certain, func(s *valueflow.Step) {
		read := Read{s, check.Decision, check}
		if isCell(s.Value) {
			inField = true
			r.addCell(s.Value.Symbol, read, check.Polarity).Holder = s.Path.HasOwnField() && program.IsField(s.Path.Head)
		}
		r.addRead(read)
	})
	if inField {
		return
	}
	isWithdrawn := func(f *program.Symbol) bool { return r.declared.Withdraws("policy", f) }
	if slices.ContainsFunc(r.PlaceOf(check.Rules.Value).Path.Fields(), isWithdrawn) {
		return
	}
	if read := r.Policy.readOf[check.Rules]; read.Step != nil {
		r.addCell(nil, read, check.Polarity)
	}
}

// isCell reports whether v names a field or a package-level variable of the program.
func isCell(v *program.Value) bool {
	if v.Op == ir.Global {
		return v.Symbol.Pkg != nil
	}
	return v.IsOwnField()
}

// wasStored marks the steps that lie behind a store.
const wasStored = 1

// sliceRules visits the steps by which a check reads its rules, up to the object that owns them.
// With holders, it goes on through the callers to all that holds that object.
func (r *Enforcement) sliceRules(check *Check, holders bool, visit func(*valueflow.Step)) {
	r.Slice(valueflow.Query{Derive: true, Ascend: true, Visit: func(s *valueflow.Step) bool {
		if !holders && isInCaller(s) && len(s.Path.Fields()) > 1 {
			return false
		}
		if !r.isPartOfRules(s, check.Decision.Func) {
			return false
		}
		if visit(s); s.Write != nil {
			s.Mark = wasStored
		}
		return true
	}}, check.Rules)
}

// isPartOfRules reports whether a step of the slice from a decision's rules is still at the rules or at an object that holds them.
func (r *Enforcement) isPartOfRules(s *valueflow.Step, decision *program.Func) bool {
	if source := r.SourceOf(s); source != "" && source != model.GuestMemory {
		return false
	}
	switch {
	case s.IsKey(), isPastHolders(s), !isMadeOf(s):
		return false
	case isHandle(s) && !s.From.IsOutput():
		return false
	case r.leavesRules(s, decision), isRegistry(s):
		return false
	case isCell(s.Value) && r.declared.Withdraws("policy", s.Value.Symbol):
		return false
	case s.Path != nil && tool.IsExtensionPoint(s.Value.Type):
		return false // the tool owns the rules, and what holds the tool does not
	case !s.Path.HasOwnField():
		return true
	case s.Value.IsOwnField() && r.requests[s.Value.Symbol.Owner]:
		return false // req.policy.hosts: the request points to the rules, but is not policy
	}
	// After p.rules = r, the decision reads p.rules, and not the place that r was taken from.
	return s.Write == nil || s.Write.IsLocal() || s.Write.Row != nil
}

// A field still holds the rules if at most maxHolders pointers lie between it and a table, and maxCells fields between it and the rule.
const maxHolders, maxCells = 2, 6

// isPastHolders reports whether a step has left the objects that are there to hold the rules, for those that
// merely lead to them, such as a connection or a database.
func isPastHolders(s *valueflow.Step) bool {
	if !isCell(s.Value) {
		return false
	}
	holders, cells, isAboveTables := 0, 0, true
	for on := s; on != nil; on = on.From {
		if !isCell(on.Value) || !holdsReference(on.Value) {
			continue
		}
		if on != s && on.Value.Type.Deref().IsCollection() {
			isAboveTables = false
		}
		if cells++; isAboveTables {
			holders++
		}
	}
	return holders > maxHolders || cells > maxCells
}

// holdsReference reports whether a field or variable holds its object by reference.
func holdsReference(cell *program.Value) bool {
	t := cell.Type
	if cell.Op == ir.Global || cell.Mode&ir.Address != 0 {
		t = t.Elem
	}
	return t.Kind != ir.Struct || t.IsLibrary()
}

// leavesRules reports whether a step goes from what a decision reads to what that was once built from.
// What a caller computes anew for each request is still read by the decision.
func (r *Enforcement) leavesRules(s *valueflow.Step, decision *program.Func) bool {
	if s.From == nil {
		return false
	}
	if s.Via != valueflow.Computed && s.Write == nil {
		return false
	}
	fn := valueflow.Outermost(s.Ref).Func()
	switch {
	case fn == decision:
		return false
	case s.Via == valueflow.Computed || s.Changed:
		return !r.live.IsLiveFunc(fn) || s.Write != nil || s.Mark == wasStored
	}
	isBuilt := s.Write.Path.LastField() != nil || s.Write.Path.Has(program.Elem)
	return isBuilt && s.Path.LastField() == nil && !r.live.IsLiveFunc(fn)
}

// isRegistry reports whether a step reads a keyed table whose entries do not own the rules, but only hold the object that does.
func isRegistry(s *valueflow.Step) bool {
	table := s.Value.Type.Deref()
	if s.Path == nil || s.Path.Head != program.Elem {
		return false
	}
	isContainer := isCell(s.Value) && table.Kind != ir.Slice // such as a sync.Map
	if table.Kind != ir.Map && !isContainer {
		return false
	}
	if entry := table.Elem; entry != nil && entry.Kind == ir.Interface && len(entry.Methods) > 0 {
		return s.Path.Rest != nil
	}
	// The entry owns the rules if the path from it to the collection crosses no pointer: m[k].hosts, but not m[k].policy.hosts.
	for field := range s.Path.Rest.Steps() {
		if !program.IsField(field) || field.Type == nil || field.Type.IsCollection() {
			return false
		}
		if field.Type.Kind != ir.Struct && field != s.Path.LastField().Head {
			return true
		}
	}
	return false
}
