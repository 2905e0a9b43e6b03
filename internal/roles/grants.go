package roles

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/names"
)

// Content says what some values are made of, within one episode.
type Content struct {
	Inputs    []*valueflow.Step // what the request, file or message brought
	Ambient   []*valueflow.Step // what the runtime held already
	Constants []*valueflow.Step // those that are not zero
	Policy    []*valueflow.Step // reads of policy as it stands
	Calls     []*valueflow.Step // the library calls on the way
	Additions []*valueflow.Step // the appends and map stores on the way
	Resolved  bool              // some of it is the address of a name
}

// ContentOf returns what refs are made of.
func (r *Roles) ContentOf(refs ...valueflow.Ref) *Content {
	c := new(Content)
	leaf := func(s *valueflow.Step) {
		switch v := s.Value; {
		case v.Op == ir.Const && !v.IsZero():
			c.Constants = append(c.Constants, s)
		case v.Op == ir.Const, v.Op == ir.Alloc, v.Op == ir.Closure, v.Op == ir.Bound:
		case r.isAmbient(s):
			c.Ambient = append(c.Ambient, s)
		default:
			c.Inputs = append(c.Inputs, s)
		}
	}
	r.Slice(valueflow.Query{
		Derive: true,
		Keys:   true,
		Visit: func(s *valueflow.Step) bool {
			v, site := s.Value, s.Site()
			c.Resolved = c.Resolved || r.SourceOf(s) == model.Resolved || site.IsCall() && namesLookup(names.Called(site))
			if w := s.Write; w != nil && (w.At.Op == ir.Update || w.At.Op == ir.Store && w.Value.IsBuiltin("append")) {
				c.Additions = append(c.Additions, s)
			}
			switch {
			case s.IsFailure() || v.Type.IsContext():
				return false
			case (v.Op == ir.Field || v.Op == ir.Global) && r.Policy.Cell(v.Symbol) != nil && r.isStanding(s):
				c.Policy = append(c.Policy, s)
				return false
			case r.comesFromOutside(s):
				if leaf(s); s.IsOutput() {
					return r.IsStatic(s.With(s.Write.Value))
				}
				return false
			case site.Op == ir.Call && site.IsOpaque():
				c.Calls = append(c.Calls, s)
				if s.IsDecoding() {
					leaf(s)
				}
			}
			return true
		},
		Origin: func(s *valueflow.Step) {
			if site := s.Site(); !site.IsOpaque() || len(site.Args) == 0 || r.SourceOf(s) != "" {
				leaf(s)
			}
		},
	}, refs...)
	return c
}

// isAmbient reports whether the runtime held a leaf before the request came.
func (r *Roles) isAmbient(leaf *valueflow.Step) bool {
	v := leaf.Value
	return v.Op == ir.Global || v.IsReceiver() && !r.isRequestType(v.Type) || leaf.Passes(isCapturedAtSetUp) ||
		r.SourceOf(leaf) == model.Opaque && r.Row(leaf.Site(), nil, model.Wait) == nil
}

// comesFromOutside reports whether a step brings data in: from a channel, a stream, a file, or code that is out of sight.
func (r *Roles) comesFromOutside(s *valueflow.Step) bool {
	switch site := s.Site(); {
	case site.IsReceive(), s.IsDecoding() && !s.Write.Value.Type.IsCollection():
		return true
	case site.Op == ir.Invoke && site.IsOpaque() && site.Symbol.Pkg != nil:
		return true
	default:
		return r.Row(site, s.Frame, model.Input, model.ReadFile, model.Open, model.Restore, model.Wait, model.Egress) != nil
	}
}

func (r *Roles) isRequestType(t *program.Type) bool {
	return t.Deref().Kind != ir.Struct && !r.Policy.IsContainer(t)
}

func isCapturedAtSetUp(s *valueflow.Step) bool {
	return s.Value.Op == ir.FreeVar && s.Frame == nil
}

// isStanding reports whether a step reads policy that is in force, not a draft of the same type.
func (r *Roles) isStanding(s *valueflow.Step) bool {
	if s.Value.Op == ir.Global {
		return true
	}
	if !r.IsLiveFunc(s.Value.Func()) && s.Frame == nil && !r.IsLive(s.Value) {
		return true
	}
	return slices.ContainsFunc(r.LocalOrigins(s.Arg(0)), func(o *valueflow.Step) bool {
		return o.Value.IsReceiver() || o.Value.Op == ir.Global || o.Passes(isCapturedAtSetUp) || o.Value.Op == ir.Alloc && !r.IsLive(o.Value)
	})
}

// Subject returns what identifies the content: its inputs or, if it has none, what else is not constant.
func (c *Content) Subject() []*valueflow.Step {
	if len(c.Inputs) > 0 {
		return c.Inputs
	}
	return c.Ambient
}

// Holds reports whether the content includes a leaf of some other content.
func (c *Content) Holds(leaf *valueflow.Step) bool {
	alike := func(own *valueflow.Step) bool { return sameLeaf(own, leaf) }
	return slices.ContainsFunc(c.Inputs, alike) || slices.ContainsFunc(c.Ambient, alike)
}

func sameLeaf(a, b *valueflow.Step) bool {
	x, y := a.Site(), b.Site()
	if x == y || x.Op == ir.Global && x.Symbol == y.Symbol {
		return a.Path.Overlaps(b.Path)
	}
	// Asking a request for the same part, or a tool for its name, twice gives the same answer.
	return x.IsCall() && x.Symbol != nil && x.Symbol == y.Symbol && slices.EqualFunc(x.Arguments(), y.Arguments(), func(p, q *program.Value) bool {
		return p == q || p.Op == ir.Const && q.Op == ir.Const && p.Text() == q.Text() && p.Int() == q.Int()
	})
}
