package policy

import (
	"cmp"
	"slices"

	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/names"
	"github.com/policylint/policylint/internal/roles/tool"
)

// Policy is the stored state that verdicts depend on.
type Policy struct {
	Cells []*Cell
	Reads []Read

	byField    map[*program.Symbol]*Cell
	containers map[*program.Type]bool // the types of the maps, slices and pointers that are read
	at         map[*pointsto.Location]Memory
	readOf     map[valueflow.Ref]Read
}

// A Cell is a field or variable that holds policy. For a local variable, Symbol is nil.
type Cell struct {
	Symbol    *program.Symbol
	Read      Read // the first
	Decisions []*Decision
	Polarity  Polarity // of an entry in it, or of its being set
	Holder    bool     // it holds the object that holds the rules
	Switch    bool     // it is a flag or a mode
	Cache     bool     // it only remembers verdicts

	Mixed bool     // decisions disagree on its polarity
	shown Polarity // by the first decision that shows any
}

// Level says how well the best of the decisions that read the cell is shown. Declared policy is certain.
func (c *Cell) Level() evidence.Level {
	level := evidence.Rejected
	for _, d := range c.Decisions {
		level = max(level, d.Level())
	}
	if len(c.Decisions) == 0 {
		return evidence.Certain
	}
	return level
}

// String names the cell in the user's identifiers.
func (c *Cell) String() string {
	if c.Symbol == nil {
		return c.Read.Value.String()
	}
	return c.Symbol.String()
}

// A Read is a step by which a decision gets at policy.
type Read struct {
	*valueflow.Step
	Decision *Decision
	Check    *Check // nil for a switch
}

// Level says how well the decision that makes the read is shown. Declared policy is certain.
func (r Read) Level() evidence.Level {
	if r.Decision == nil {
		return evidence.Certain
	}
	return r.Decision.Level()
}

// IsAddress reports whether a read only computes where a field or an element lies.
func (r Read) IsAddress() bool { return r.Value.Mode&ir.Address != 0 }

// Cell returns the policy that a field or variable holds, or nil.
func (p *Policy) Cell(s *program.Symbol) *Cell { return p.byField[s] }

// IsContainer reports whether decisions read a map, slice or pointer of type t.
func (p *Policy) IsContainer(t *program.Type) bool { return p.containers[t] }

func (r *Enforcement) findPolicy() {
	r.Policy = &Policy{byField: map[*program.Symbol]*Cell{}, containers: map[*program.Type]bool{}, readOf: map[valueflow.Ref]Read{}}
	r.requests = map[*program.Type]bool{}
	for _, d := range r.Decisions {
		for _, check := range d.Checks {
			for t, holds := range r.requestTypesOf(check) {
				r.requests[t] = r.requests[t] || holds && d.Level() == evidence.Certain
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

// findOtherRules finds the tables, kept beside the rules, that a verdict holds something other than the destination against.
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
	isWithdrawn := slices.ContainsFunc(r.PlaceOf(check.Rules.Value).Path.Fields(), func(f *program.Symbol) bool { return r.declared.Withdraws("policy", f) })
	if read := r.Policy.readOf[check.Rules]; !inField && !isWithdrawn && read.Step != nil {
		r.addCell(nil, read, check.Polarity)
	}
}

// isCell reports whether v names a field or a package-level variable of the program.
func isCell(v *program.Value) bool { return v.IsOwnField() || v.Op == ir.Global && v.Symbol.Pkg != nil }

// wasStored marks the steps that lie behind a store.
const wasStored = 1

// sliceRules visits the steps by which a check gets at its rules, up to the object that owns them.
// With holders, it goes on through the callers to all that holds that object.
func (r *Enforcement) sliceRules(check *Check, holders bool, visit func(*valueflow.Step)) {
	r.Slice(valueflow.Query{Derive: true, Ascend: true, Visit: func(s *valueflow.Step) bool {
		if s.IsKey() || isPastHolders(s) || !holders && isInCaller(s) && len(s.Path.Fields()) > 1 {
			return false
		}
		if source := r.SourceOf(s); source != "" && source != model.GuestMemory {
			return false
		}
		if isHandle(s) && !s.From.IsOutput() || !isMadeOf(s) || r.leavesRules(s, check.Decision.Func) {
			return false
		}
		if isCell(s.Value) && r.declared.Withdraws("policy", s.Value.Symbol) || isRegistry(s) {
			return false
		}
		if s.Value.IsOwnField() && r.requests[s.Value.Symbol.Owner] && s.Path.HasOwnField() {
			return false // a request leads to the rules for it, and is no part of them
		}
		if s.Write != nil && !s.Write.IsLocal() && s.Write.Row == nil && s.Path.HasOwnField() {
			return false // the object is in its place now, and where it was taken from is not read again
		}
		if s.Path != nil && tool.IsExtensionPoint(s.Value.Type) {
			return false // the tool owns the rules, and what holds the tool does not
		}
		if visit(s); s.Write != nil {
			s.Mark = wasStored
		}
		return true
	}}, check.Rules)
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
	if s.From == nil || s.Via != valueflow.Computed && s.Write == nil {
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
	if table.Kind != ir.Map && (!isCell(s.Value) || table.Kind == ir.Slice) {
		return false
	}
	if entry := table.Elem; entry != nil && entry.Kind == ir.Interface && len(entry.Methods) > 0 {
		return s.Path.Rest != nil
	}
	// The entry owns the rules if its first field is the collection, or a struct within it.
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

func (r *Enforcement) addRead(read Read) {
	p := r.Policy
	if _, known := p.readOf[read.Ref]; !known {
		p.readOf[read.Ref] = read
		p.Reads = append(p.Reads, read)
	}
	if t := read.Value.Type; t.IsReference() {
		p.containers[t] = true
	}
}

func (r *Enforcement) addCell(symbol *program.Symbol, read Read, polarity Polarity) *Cell {
	p := r.Policy
	cell := p.byField[symbol]
	if cell == nil {
		cell = &Cell{Symbol: symbol, Read: read}
		if p.Cells = append(p.Cells, cell); symbol != nil {
			p.byField[symbol] = cell
		}
	}
	name := read.Value.String()
	if symbol != nil {
		name = symbol.Base()
	}
	if cell.shown != Unknown && polarity != Unknown && cell.shown != polarity {
		cell.Mixed = true
	}
	cell.shown = cmp.Or(cell.shown, polarity)
	// The name settles only what the decisions leave open.
	if cell.Polarity = cell.shown; cell.Mixed || cell.shown == Unknown {
		cell.Polarity = PolarityOfName(name)
	}
	if read.Decision != nil && !slices.Contains(cell.Decisions, read.Decision) {
		cell.Decisions = append(cell.Decisions, read.Decision)
	}
	return cell
}
