package policy

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/memo"
	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/words"
)

// Policy is the stored state that verdicts depend on.
type Policy struct {
	Cells []*Cell
	Reads []Read

	byField    map[*program.Symbol]*Cell
	containers map[*program.Type]bool // the types of the maps, slices and pointers that are read
	at         map[*pointsto.Location]Memory
	memory     *valueflow.Index[Read]
	readOf     map[valueflow.Ref]Read
	aliases    memo.Map[valueflow.Ref, Read]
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

	Mixed bool // decisions disagree on its sense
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
func (r *Enforcement) findOtherRules(owners map[*program.Type]bool) {
	for _, d := range r.Decisions {
		seen := map[valueflow.Ref]bool{}
		for _, v := range d.verdicts {
			if v.grade != plain {
				continue
			}
			for _, check := range r.checksBehind(v, true, seen) {
				if check.Decision = d; check.Rules.Value == nil {
					continue
				}
				last := r.PlaceOf(r.Argument(check.Rules).Value).Path.LastField()
				if last == nil || !owners[last.Head.Owner] || r.Policy.Cell(last.Head) != nil {
					continue
				}
				if last.Head.Type.IsCollection() && words.Rules.Ends(last.Head.Qualifier()) {
					r.traceRules(check)
				}
			}
		}
	}
}

// traceRules follows a check's rules back through the fields and containers that hold them.
func (r *Enforcement) traceRules(check *Check) {
	inField := false
	r.Slice(valueflow.Query{Derive: true, Ascend: true, Visit: func(s *valueflow.Step) bool {
		v := s.Value
		if source := r.SourceOf(s); source != "" && source != model.GuestMemory {
			return false
		}
		if isHandle(s) && !s.From.IsOutput() || r.leavesRules(s, check.Decision.Func) {
			return false
		}
		read := Read{s, check.Decision, check}
		if symbol := v.Symbol; v.IsOwnField() || v.Op == ir.Global && symbol.Pkg != nil {
			holder := s.Path.HasOwnField() && program.IsField(s.Path.Head)
			withdrawn := r.declared.Withdraws("policy", symbol)
			if inField = inField || withdrawn; withdrawn || len(s.Path.Fields()) > 0 && ownsResources(v.Type) {
				return false
			}
			inField = true
			r.addCell(symbol, read, check.Polarity).Holder = holder
		}
		r.addRead(read)
		return true
	}}, append([]valueflow.Ref{check.Rules}, ruleObjects(check.Match.Frame)...)...)
	if !inField && r.Policy.readOf[check.Rules].Step != nil {
		r.addCell(nil, r.Policy.readOf[check.Rules], check.Polarity)
	}
}

// leavesRules reports whether a step goes from what a decision reads to what that was once built from.
func (r *Enforcement) leavesRules(s *valueflow.Step, decision *program.Func) bool {
	if s.From == nil || s.Via != valueflow.Computed && s.Write == nil {
		return false
	}
	fn := valueflow.Outermost(s.Ref).Func()
	if fn == decision {
		return false
	}
	if s.Via == valueflow.Computed || s.Changed && s.Write != nil {
		return !r.live.IsLiveFunc(fn) || !r.deciding[fn] || s.Passes(func(s *valueflow.Step) bool { return s.Write != nil })
	}
	built := s.Write.Path.LastField() != nil || s.Write.Path.Has(program.Elem)
	return built && s.Path.LastField() == nil && !r.live.IsLiveFunc(fn)
}

// plainPolicyFields is the most fields that a session or the like may have and still be just its rules.
const plainPolicyFields = 5

// ownsResources tells a server, session or sandbox, which has a life of its own, from plain policy.
func ownsResources(t *program.Type) bool {
	t = t.Innermost()
	if words.Rules.Ends(t.Name()) {
		return false
	}
	return slices.ContainsFunc(t.Methods, func(m program.Method) bool { return owning.Starts(m.Name) && m.Name != "ServeHTTP" }) ||
		running.Ends(t.Name()) && len(t.Fields) > plainPolicyFields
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

func (r *Enforcement) addCell(symbol *program.Symbol, read Read, sense Polarity) *Cell {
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
	cell.Cache = caching.In(name) && !NamesPolarity(name) || symbol != nil && caching.In(symbol.Qualifier())
	if cell.Polarity != Unknown && sense != Unknown && cell.Polarity != sense {
		cell.Mixed = true
	}
	switch named := PolarityOfName(name); {
	case named != Unknown:
		cell.Polarity = named
	case cell.Mixed:
		cell.Polarity = Unknown
	case sense != Unknown:
		cell.Polarity = sense
	}
	if read.Decision != nil && !slices.Contains(cell.Decisions, read.Decision) {
		cell.Decisions = append(cell.Decisions, read.Decision)
	}
	return cell
}

// caching names state that only remembers verdicts.
var caching = words.Of("cache cached memo memoized seen lru")

// owning names the methods of an object with a life of its own.
var owning = words.Of("close stop shutdown serve start run listen wait")

// running names the types of such objects.
var running = words.Of("session server manager app conn connection sandbox container vm instance runtime client handler proxy")
