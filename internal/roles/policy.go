package roles

import (
	"slices"

	"github.com/policylint/policylint/internal/flow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/program"
	"github.com/policylint/policylint/internal/words"
)

// Policy is the stored state that verdicts depend on.
type Policy struct {
	Cells []*Cell
	Reads []Read

	byField    map[*program.Symbol]*Cell
	containers map[*program.Type]bool // the types of the maps, slices and pointers that are read
	memory     *enforced
	readOf     map[flow.Ref]Read
	aliases    map[flow.Ref]Read
}

// A Cell is a field or variable that holds policy. For a local variable, Symbol is nil.
type Cell struct {
	Symbol    *program.Symbol
	Read      Read // the first
	Decisions []*Decision
	Sense     Sense // of an entry in it, or of its being set
	Holder    bool  // it holds the object that holds the rules
	Switch    bool  // it is a flag or a mode
	Cache     bool  // it only remembers verdicts

	mixed bool // decisions disagree on its sense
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
	*flow.Step
	Decision *Decision
	Check    *Check // nil for a switch
}

// IsAddress reports whether a read only computes where a field or an element lies.
func (r Read) IsAddress() bool { return r.Value.Mode&ir.Address != 0 }

// Cell returns the policy that a field or variable holds, or nil.
func (p *Policy) Cell(s *program.Symbol) *Cell { return p.byField[s] }

// IsContainer reports whether decisions read a map, slice or pointer of type t.
func (p *Policy) IsContainer(t *program.Type) bool { return p.containers[t] }

func (r *Roles) findPolicy() {
	r.Policy = &Policy{byField: map[*program.Symbol]*Cell{}, containers: map[*program.Type]bool{}, readOf: map[flow.Ref]Read{}, aliases: map[flow.Ref]Read{}}
	for _, d := range r.Decisions {
		for _, check := range d.Checks {
			if check.Rules.Value != nil {
				r.traceRules(check)
			}
		}
	}
	owners := map[*program.Type]bool{}
	for _, cell := range r.Policy.Cells {
		if cell.Symbol != nil && cell.Symbol.Owner != nil {
			owners[cell.Symbol.Owner] = true
		}
	}
	r.findOtherRules(owners)
	r.findSwitches(owners)
	r.findDeclaredPolicy()
}

// findOtherRules finds the tables, kept beside the rules, that a verdict holds something other than the destination against.
func (r *Roles) findOtherRules(owners map[*program.Type]bool) {
	for _, d := range r.Decisions {
		seen := map[flow.Ref]bool{}
		for _, v := range d.verdicts {
			if v.grade != plain {
				continue
			}
			for _, check := range r.checksBehind(v, true, seen) {
				if check.Decision = d; check.Rules.Value == nil {
					continue
				}
				last := r.PlaceOf(r.Argument(check.Rules).Value).Path.LastField()
				if last != nil && owners[last.Head.Owner] && r.Policy.Cell(last.Head) == nil && last.Head.Type.IsCollection() && words.Rules.Ends(last.Head.Qualifier()) {
					r.traceRules(check)
				}
			}
		}
	}
}

// traceRules follows a check's rules back through the fields and containers that hold them.
func (r *Roles) traceRules(check *Check) {
	inField := false
	r.Walk(flow.Query{Derive: true, Ascend: true, Visit: func(s *flow.Step) bool {
		v := s.Value
		if r.SourceOf(s) != "" && r.SourceOf(s) != model.GuestMemory || isHandle(s) && !s.From.IsOutput() || r.leavesRules(s, check.Decision.Func) {
			return false
		}
		read := Read{s, check.Decision, check}
		if symbol := v.Symbol; v.Op == ir.Field && symbol.Owner != nil || v.Op == ir.Global && symbol.Pkg != nil {
			holder := slices.ContainsFunc(s.Path.Fields(), func(f *program.Symbol) bool { return f.Owner != nil }) && s.Path.Head != flow.Elem && s.Path.Head != flow.Key
			withdrawn := r.declared.withdraws("policy", symbol)
			if inField = inField || withdrawn; withdrawn || len(s.Path.Fields()) > 0 && ownsResources(v.Type) {
				return false
			}
			inField = true
			r.addCell(symbol, read, check.Sense).Holder = holder
		}
		r.addRead(read)
		return true
	}}, append([]flow.Ref{check.Rules}, ruleObjects(check.Match.Frame)...)...)
	if !inField && r.Policy.readOf[check.Rules].Step != nil {
		r.addCell(nil, r.Policy.readOf[check.Rules], check.Sense)
	}
}

// leavesRules reports whether a step goes from what a decision reads to what that was once built from.
func (r *Roles) leavesRules(s *flow.Step, decision *program.Func) bool {
	if s.From == nil || s.Via != flow.Computed && s.Write == nil {
		return false
	}
	fn := s.Value.Func()
	if s.Frame != nil {
		fn = s.Frame.Calls()[0].Func()
	}
	if fn == decision {
		return false
	}
	if s.Via == flow.Computed || s.Changed && s.Write != nil {
		return !r.live[fn] || !r.deciding[fn] || s.Passes(func(s *flow.Step) bool { return s.Write != nil })
	}
	built := s.Write.Path.LastField() != nil || s.Write.Path.Has(flow.Elem)
	return built && s.Path.LastField() == nil && !r.live[fn]
}

// plainPolicyFields is the most fields that a session or the like may have and still be just its rules.
const plainPolicyFields = 5

// ownsResources tells a server, session or sandbox, which has a life of its own, from plain policy.
func ownsResources(t *program.Type) bool {
	for t.Kind == ir.Pointer || t.IsCollection() {
		t = t.Elem
	}
	if words.Rules.Ends(t.Name()) {
		return false
	}
	return slices.ContainsFunc(t.Methods, func(m program.Method) bool { return owning.Starts(m.Name) && m.Name != "ServeHTTP" }) ||
		running.Ends(t.Name()) && len(t.Fields) > plainPolicyFields
}

func (r *Roles) addRead(read Read) {
	p := r.Policy
	if _, known := p.readOf[read.Ref]; !known {
		p.readOf[read.Ref] = read
		p.Reads = append(p.Reads, read)
	}
	if t := read.Value.Type; t.IsReference() {
		p.containers[t] = true
	}
}

func (r *Roles) addCell(symbol *program.Symbol, read Read, sense Sense) *Cell {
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
	cell.Cache = caching.In(name) && SenseOfName(name) == Unknown || symbol != nil && caching.In(symbol.Qualifier())
	if cell.Sense != Unknown && sense != Unknown && cell.Sense != sense {
		cell.mixed = true
	}
	switch named := SenseOfName(name); {
	case named != Unknown:
		cell.Sense = named
	case cell.mixed:
		cell.Sense = Unknown
	case sense != Unknown:
		cell.Sense = sense
	}
	if read.Decision != nil && !slices.Contains(cell.Decisions, read.Decision) {
		cell.Decisions = append(cell.Decisions, read.Decision)
	}
	return cell
}

// findSwitches finds the flags and modes, kept beside the rules, that have a say in a verdict.
func (r *Roles) findSwitches(owners map[*program.Type]bool) {
	for _, lever := range r.Levers() {
		r.Walk(flow.Query{Derive: true, Control: true, Visit: func(s *flow.Step) bool {
			v := s.Value
			if v.Op != ir.Field && v.Op != ir.Global {
				return r.carriesFlag(s)
			}
			isFlag, name := isFlagType(v.Type.Deref()), v.Symbol.Base()
			named := words.Relaxing.In(name) || words.Enforcing.In(name) || SenseOfName(name) != Unknown
			beside := v.Op == ir.Field && owners[v.Symbol.Owner] || named && v.Symbol.Pkg != nil && (lever.Bypasses || v.Func() == lever.Decision.Func)
			if !isFlag || !beside || !isTestedAsFlag(s) || r.PlaceOf(v).IsLocal() && !owners[v.Symbol.Owner] || r.Policy.Cell(v.Symbol) != nil && !r.Policy.Cell(v.Symbol).Switch ||
				lifecycle.In(name) || outcome.Ends(v.Symbol.Qualifier()) || r.declared.withdraws("policy", v.Symbol) {
				return isFlag && v.Op == ir.Field
			}
			sense := r.SenseAt(s, lever.Sense)
			if v.Type.Deref().Kind != ir.Bool && v.Type.Name() != "Bool" {
				sense = Unknown
			}
			read := Read{Step: s, Decision: lever.Decision}
			r.addCell(v.Symbol, read, sense).Switch = true
			if v.Op == ir.Field {
				r.addRead(Read{Step: &flow.Step{Ref: s.Arg(0), From: s}, Decision: lever.Decision})
			}
			return false
		}}, flow.Ref{Value: lever.Value})
	}
}

var outcome = words.Of("decision verdict result response reply request event")

// isTestedAsFlag reports whether a value is a boolean, or is compared with a constant that names a mode.
func isTestedAsFlag(s *flow.Step) bool {
	if t := s.Value.Type.Deref(); t.Kind == ir.Bool || t.Name() == "Bool" {
		return true
	}
	return s.Passes(func(step *flow.Step) bool {
		v := step.Value
		return v.Op == ir.Binary && v.Args[1].Op == ir.Const && (v.Args[1].Name() != "" || v.Args[1].Text() != "")
	})
}

// carriesFlag keeps the search for switches to values that are themselves flags or verdicts.
func (r *Roles) carriesFlag(s *flow.Step) bool {
	call, _ := s.Value.Source()
	if s.Via == flow.Decides && !r.Matters(s) || s.Value.Type.IsError() && call.IsCall() {
		return false
	}
	if call.IsCall() && slices.ContainsFunc(call.Callees(), r.LeadsToDecision) {
		return false
	}
	t := s.Value.Type.Deref()
	return isFlagType(t) || t.Kind == ir.Interface || t.Kind == ir.Tuple
}

func isFlagType(t *program.Type) bool {
	if s := t.Symbol; s != nil && s.Path == "sync/atomic" {
		return s.Name != "Pointer" && s.Name != "Int64" && s.Name != "Uint64"
	}
	return t.Kind == ir.Bool || t.Kind == ir.String || t.Kind == ir.Int && !t.IsLibrary()
}

// findDeclaredPolicy adds the fields and variables that the user declares to be policy.
func (r *Roles) findDeclaredPolicy() {
	if len(r.declared) == 0 {
		return
	}
	for v := range r.Values() {
		if v.Op != ir.Field && v.Op != ir.Global {
			continue
		}
		holds := r.declared.gives("policy", v.Type.Deref().Symbol)
		if !holds && !r.declared.gives("policy", v.Symbol) || v.Type.IsLibrary() && v.Type.Deref().Symbol.Path == "sync" && v.Type.Name() != "Map" {
			continue
		}
		read := Read{Step: &flow.Step{Ref: flow.Ref{Value: v}}}
		if r.Policy.Cell(v.Symbol) == nil {
			cell := r.addCell(v.Symbol, read, Unknown)
			cell.Holder, cell.Switch = holds, v.Type.Deref().Kind == ir.Bool
		}
		r.Policy.containers[v.Type.Deref()] = true
		if len(r.Policy.Cell(v.Symbol).Decisions) == 0 && !r.PlaceOf(v).IsLocal() && !r.Changes(r.PlaceOf(v).Root) {
			r.addRead(read)
			for _, user := range v.Users() {
				if user.Op == ir.Load {
					r.addRead(Read{Step: &flow.Step{Ref: flow.Ref{Value: user}}})
				}
			}
		}
	}
}

// enforced indexes where the maps, slices and objects that decisions read are allocated.
type enforced struct {
	bySite  map[*program.Value][]*flow.Step
	unknown []*flow.Step // those that are parameters or package-level variables
}

func (r *Roles) enforcedMemory() *enforced {
	p := r.Policy
	if p.memory != nil {
		return p.memory
	}
	var refs []flow.Ref
	for _, read := range p.Reads {
		if t := read.Value.Type; (t.IsReference() || t.Kind == ir.Interface) && (!read.IsAddress() || read.Value.Op == ir.Field && t.Elem.Kind == ir.Struct) {
			ref := flow.Ref{Value: read.Value, Frame: read.Frame}
			if _, known := p.readOf[ref]; !known {
				p.readOf[ref] = read
			}
			refs = append(refs, ref)
		}
	}
	p.memory = &enforced{bySite: map[*program.Value][]*flow.Step{}}
	for _, origin := range r.Origins(refs...) {
		if p.memory.bySite[origin.Value] = append(p.memory.bySite[origin.Value], origin); isShared(origin) {
			p.memory.unknown = append(p.memory.unknown, origin)
		}
	}
	return p.memory
}

func isShared(origin *flow.Step) bool {
	return origin.Value.Op == ir.Param || origin.Value.Op == ir.Global
}

// Enforced reports whether decisions read memory with one of the origins. It returns that origin, and the read.
func (r *Roles) Enforced(origins []*flow.Step) (*flow.Step, Read) {
	memory := r.enforcedMemory()
	for _, ours := range origins {
		candidates := memory.bySite[ours.Value]
		if isShared(ours) {
			candidates = memory.unknown
		}
		for _, theirs := range candidates {
			if r.MayBeSame(ours, theirs) {
				return ours, r.Policy.readOf[theirs.Start().Ref]
			}
		}
	}
	return nil, Read{}
}

// lifecycle names state that a decision may read without its being a rule.
var lifecycle = words.Of(`closed closing stopped stopping done started running ready shutdown debug verbose trace log logging
		initialized loaded once dirty paused`)

// caching names state that only remembers verdicts.
var caching = words.Of("cache cached memo memoized seen lru")

// owning names the methods of an object with a life of its own.
var owning = words.Of("close stop shutdown serve start run listen wait")

// running names the types of such objects.
var running = words.Of("session server manager app conn connection sandbox container vm instance runtime client handler proxy")
