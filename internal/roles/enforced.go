package roles

import (
	"github.com/policylint/policylint/internal/flow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/program"
)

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
		t := read.Value.Type
		isObject := !read.IsAddress() || read.Value.Op == ir.Field && t.Elem.Kind == ir.Struct
		if isObject && (t.IsReference() || t.Kind == ir.Interface) {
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

func (r *Roles) enforcedAs(memory flow.Ref) Read {
	return remember(&r.Policy.aliases, memory, func() Read {
		_, read := r.Enforced(r.NearOrigins(memory))
		return read
	})
}
