package policy

import (
	"maps"
	"slices"

	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/evidence"
)

// A Memory is a location that a decision reads on its way to a verdict.
type Memory struct {
	Read Read
	Cell *Cell // the innermost field or variable on the way to it; nil if there is none
}

// Level returns the highest level among the decisions that read the memory.
func (m Memory) Level() evidence.Level {
	if m.Cell == nil {
		return m.Read.Level()
	}
	return max(m.Read.Level(), m.Cell.Level())
}

// At returns the policy that lies at l: a field or variable that holds rules, a map or
// array of rules, or its elements or keys. A struct is policy only by its fields.
func (p *Policy) At(l *pointsto.Location) (Memory, bool) {
	m, ok := p.at[l]
	return m, ok
}

// Locations returns all for which At holds.
func (p *Policy) Locations() pointsto.Set { return pointsto.Union(slices.Collect(maps.Keys(p.at))) }

func (r *Enforcement) findMemory() {
	p := r.Policy
	p.at = map[*pointsto.Location]Memory{}
	add := func(l *pointsto.Location, m Memory) {
		if _, known := p.at[l]; !known && l != nil {
			p.at[l] = m
		}
	}
	reads := slices.Clone(p.Reads)
	for _, cell := range p.Cells {
		reads = append(reads, cell.Read)
	}
	for _, read := range reads {
		v, m := read.Value, Memory{Read: read}
		for s := read.Step; s != nil && m.Cell == nil; s = s.From {
			m.Cell = p.Cell(s.Value.Symbol)
		}
		if v.Op == ir.Load && m.Cell == nil {
			m.Cell = p.Cell(v.Args[0].Symbol)
		}
		for _, l := range r.PointsTo(read.With(v)) {
			switch {
			case v.Type.IsCollection():
				add(l, m)
				add(r.Pointers.Select(l, program.Elem), m)
				if v.Type.Kind == ir.Map {
					add(r.Pointers.Select(l, program.Key), m)
				}
			case p.Cell(v.Symbol) != nil, v.Type.Kind == ir.Pointer && len(v.Type.Elem.Fields) == 0:
				add(l, m)
			}
		}
	}
	r.addOriginals(add)
}

// addOriginals adds the fields of a struct of which a decision reads a copy, as a method with a value receiver does.
func (r *Enforcement) addOriginals(add func(*pointsto.Location, Memory)) {
	p := r.Policy
	for _, read := range p.Reads {
		if !read.Path.HasOwnField() || read.Value.Type.Kind != ir.Pointer {
			continue
		}
		for _, l := range r.PointsTo(read.With(read.Value)) {
			for field := range read.Path.Steps() {
				if l == nil || !program.IsField(field) || field.Type == nil {
					break
				}
				if l = r.Pointers.Select(l, field); p.Cell(field) != nil {
					add(l, Memory{read, p.Cell(field)})
				}
				if field.Type.Kind != ir.Struct {
					break
				}
			}
		}
	}
}
