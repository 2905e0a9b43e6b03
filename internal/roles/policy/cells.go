package policy

import (
	"cmp"
	"slices"

	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/evidence"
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

// Level returns the highest level among the decisions that read the cell. Declared policy is certain.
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

// A Read is a step of the slice by which a decision reads policy.
type Read struct {
	*valueflow.Step
	Decision *Decision
	Check    *Check // nil for a switch
}

// Level returns the level of the decision that makes the read. Declared policy is certain.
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
