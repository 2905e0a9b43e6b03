package policy

import (
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
)

// enforcedMemory indexes where the maps, slices and objects that decisions read are allocated.
func (r *Enforcement) enforcedMemory() *valueflow.Index[Read] {
	p := r.Policy
	if p.memory != nil {
		return p.memory
	}
	var refs []valueflow.Ref
	for _, read := range p.Reads {
		t := read.Value.Type
		isObject := !read.IsAddress() || read.Value.Op == ir.Field && t.Elem.Kind == ir.Struct
		if isObject && (t.IsReference() || t.Kind == ir.Interface) {
			ref := valueflow.Ref{Value: read.Value, Frame: read.Frame}
			if _, known := p.readOf[ref]; !known {
				p.readOf[ref] = read
			}
			refs = append(refs, ref)
		}
	}
	p.memory = valueflow.NewIndex[Read](r.Graph)
	for _, origin := range r.Origins(refs...) {
		p.memory.Add([]*valueflow.Step{origin}, p.readOf[origin.Start().Ref])
	}
	return p.memory
}

// Enforced reports whether decisions read memory with one of the origins. It returns that origin, and the read.
func (r *Enforcement) Enforced(origins []*valueflow.Step) (*valueflow.Step, Read) {
	memory := r.enforcedMemory()
	for _, origin := range origins {
		for _, read := range memory.Like(origin) {
			return origin, read
		}
	}
	return nil, Read{}
}

func (r *Enforcement) EnforcedAs(memory valueflow.Ref) Read {
	return r.Policy.aliases.Get(memory, func() Read {
		_, read := r.Enforced(r.NearOrigins(memory))
		return read
	})
}
