package install

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// Content says what some values are made of, within the call stack of one entry point.
type Content struct {
	Inputs    []*valueflow.Step // what the request, file or message brought
	Ambient   []*valueflow.Step // what the runtime held already
	Constants []*valueflow.Step // those that are not zero
	Policy    []*valueflow.Step // reads of policy as it stands
	Calls     []*valueflow.Step // the library calls on the way
	Additions []*valueflow.Step // the appends and map stores on the way
	IsPartial bool              // it is made of more than is listed

	isFromBackend bool              // some of it is fetched through an interface with many implementations
	paths         []valueflow.Ref   // of the files that it is read from
	resolved      []*valueflow.Step // the addresses of names
}

// capturedAtSetUp marks the steps behind a variable that the entry point captures.
const capturedAtSetUp = 1

func markCaptured(s *valueflow.Step) {
	if s.Value.Op == ir.FreeVar && s.Frame == nil {
		s.Mark = capturedAtSetUp
	}
}

// ContentOf returns what refs are made of.
func (r *Finder) ContentOf(refs ...valueflow.Ref) *Content {
	if len(refs) == 1 {
		return r.contents.Get(refs[0], func() *Content { return r.sliceContent(refs) })
	}
	return r.sliceContent(refs)
}

// IsFromFile reports whether some of the content is read from a file.
func (c *Content) IsFromFile() bool { return len(c.paths) > 0 }

// FilesOf returns the paths that some content is read from.
func (r *Finder) FilesOf(c *Content) (files []string) {
	for _, path := range c.paths {
		files = append(files, r.Texts(path)...)
	}
	return files
}

// nearest bounds the slices that relate an install to other code. Values that lie further off are assumed
// to say nothing of which grant a record or a test is for.
const nearest = 3000

func (r *Finder) sliceContent(refs []valueflow.Ref) *Content {
	c := new(Content)
	c.IsPartial = !r.Slice(valueflow.Query{
		Derive: true,
		Keys:   true,
		Share:  true,
		Limit:  nearest,
		Visit:  func(s *valueflow.Step) bool { return r.visitContent(c, s) },
		Origin: func(s *valueflow.Step) {
			if site := s.Site(); !site.IsOpaque() || len(site.Args) == 0 || r.SourceOf(s) != "" {
				r.addLeaf(c, s)
			}
		},
	}, refs...)
	return c
}

func (r *Finder) visitContent(c *Content, s *valueflow.Step) bool {
	markCaptured(s)
	if r.SourceOf(s) == model.Resolved {
		c.resolved = append(c.resolved, s)
	}
	if s.Write != nil && IsAddition(s.Write.At) {
		c.Additions = append(c.Additions, s)
	}
	switch site := s.Site(); {
	case s.IsFailure(), s.Value.Type.IsContext():
		return false
	case r.readsStandingPolicy(s):
		c.Policy = append(c.Policy, s)
		return false
	case fetchesRecord(s):
		c.isFromBackend = true
		r.addLeaf(c, s)
		return false
	case r.comesFromOutside(s):
		r.addLeaf(c, s)
		return s.IsOutput() && s.Write.Value != nil && r.live.IsStatic(s.With(s.Write.Value))
	case site.Op == ir.Call && site.IsOpaque():
		c.Calls = append(c.Calls, s)
		if s.IsDecoding() {
			r.addLeaf(c, s)
		}
	}
	return true
}

// fetchesRecord reports whether a step is what a store with many backends gives out: an interface value, which another of its methods takes in.
// The backend is unknown, so the value may be anything that was ever put in any of them, and counts as one input from outside.
func fetchesRecord(s *valueflow.Step) bool {
	call, record := s.Site(), s.Value.Type
	if call.Op != ir.Invoke || !call.IsGuessed() || record.Kind != ir.Interface {
		return false
	}
	backend := call.Callees()[0].Receiver()
	return backend != nil && slices.ContainsFunc(call.Args[0].Type.Methods, func(m program.Method) bool {
		put := backend.Type.Method(m.Name)
		return put != nil && slices.ContainsFunc(put.Params, func(p *program.Value) bool { return p.Type == record })
	})
}

// IsAddition reports whether v is m[k] = x or s = append(s, x).
func IsAddition(v *program.Value) bool {
	if v.Op == ir.Store {
		return v.Args[1].IsBuiltin("append")
	}
	return v.Op == ir.Update
}

func (r *Finder) addLeaf(c *Content, s *valueflow.Step) {
	switch s.Value.Op {
	case ir.Const:
		if !s.Value.IsZero() {
			c.Constants = append(c.Constants, s)
		}
		return
	case ir.Alloc, ir.Closure, ir.Bound:
		return
	}
	if row := r.Row(s.Site(), s.Frame, model.ReadFile, model.Open); row != nil {
		c.paths = append(c.paths, s.With(s.Site().Operand(row.Subject)))
	}
	if r.isAmbient(s) {
		c.Ambient = append(c.Ambient, s)
	} else {
		c.Inputs = append(c.Inputs, s)
	}
}

// isAmbient reports whether the runtime held a leaf before the request came.
func (r *Finder) isAmbient(leaf *valueflow.Step) bool {
	v := leaf.Value
	if v.Op == ir.Global || leaf.Mark == capturedAtSetUp || r.isRegistered(leaf) {
		return true
	}
	if v.IsReceiver() {
		return v.Type.Deref().Kind == ir.Struct || r.policy.IsContainer(v.Type)
	}
	return r.saysNothing(leaf)
}

// saysNothing reports whether a leaf is a fact of the host, such as the time or its own addresses, that nobody has sent.
func (r *Finder) saysNothing(leaf *valueflow.Step) bool {
	return r.SourceOf(leaf) == model.Opaque && r.Row(leaf.Site(), nil, model.Wait) == nil
}

// isRegistered reports whether a step is a parameter of type any, read as one of the program's structs that set-up puts in an interface.
// A library cannot make a value of that type, so it is assumed to hand back the one that it was given, as an RPC server does its service:
//
//	func handle(service any, req *Request) { p := service.(*admin).policy; ... }
func (r *Finder) isRegistered(s *valueflow.Step) bool {
	v := s.Value
	if v.Op != ir.Param || v.Type.Kind != ir.Interface || len(v.Type.Methods) > 0 {
		return false
	}
	if s.Path == nil || s.Path.Head.Owner == nil {
		return false
	}
	return slices.ContainsFunc(r.Boxes(s.Path.Head.Owner), func(box *program.Value) bool { return !r.live.IsLive(box) })
}

// comesFromOutside reports whether a step brings data in: from a channel, a stream, a file, or code that is out of sight.
func (r *Finder) comesFromOutside(s *valueflow.Step) bool {
	site := s.Site()
	if site.IsReceive() {
		return true
	}
	if s.IsDecoding() && !s.Write.Value.Type.IsCollection() {
		return true
	}
	if site.Op == ir.Invoke && site.IsOpaque() && site.Symbol.Pkg != nil {
		return true
	}
	return r.Row(site, s.Frame, model.Input, model.ReadFile, model.Open, model.Restore, model.Wait, model.Egress) != nil
}

// readsStandingPolicy reports whether a step reads policy that is in force, not a draft of the same type.
func (r *Finder) readsStandingPolicy(s *valueflow.Step) bool {
	v := s.Value
	switch {
	case v.Op != ir.Field && v.Op != ir.Global, r.policy.Cell(v.Symbol) == nil:
		return false
	case r.leadsPastPolicy(s.Path):
		return false
	case v.Op == ir.Global, s.Frame == nil && !r.live.IsLive(v):
		return true
	}
	return r.standing.Get(s.Arg(0), func() bool {
		q := valueflow.Query{Visit: func(s *valueflow.Step) bool { markCaptured(s); return true }}
		return slices.ContainsFunc(r.OriginsBy(q, s.Arg(0)), r.predatesRequest)
	})
}

// leadsPastPolicy reports whether a path, from an object that holds rules, takes one of its other fields.
func (r *Finder) leadsPastPolicy(path *valueflow.Path) bool {
	return slices.ContainsFunc(path.Fields(), func(field *program.Symbol) bool {
		return field.Owner != nil && r.policy.Cell(field) == nil
	})
}

func (r *Finder) predatesRequest(origin *valueflow.Step) bool {
	v := origin.Value
	switch {
	case v.IsReceiver(), v.Op == ir.Global:
		return true
	case origin.Mark == capturedAtSetUp, r.isRegistered(origin):
		return true
	}
	return v.Op == ir.Alloc && !r.live.IsLive(valueflow.Outermost(origin.Ref))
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

// Shares reports whether the content includes some of what identifies another.
func (c *Content) Shares(other *Content) bool { return slices.ContainsFunc(other.Subject(), c.Holds) }

func sameLeaf(a, b *valueflow.Step) bool {
	x, y := a.Site(), b.Site()
	isSameGlobal := x.Op == ir.Global && x.Symbol == y.Symbol
	if x == y || isSameGlobal {
		return a.Path.Overlaps(b.Path)
	}
	if !x.IsCall() || x.Symbol == nil || x.Symbol != y.Symbol {
		return false
	}
	// Asking a request for the same part, or a tool for its name, twice gives the same answer.
	return slices.EqualFunc(x.Arguments(), y.Arguments(), sameArgument)
}

func sameArgument(p, q *program.Value) bool {
	if p.Op != ir.Const || q.Op != ir.Const {
		return p == q
	}
	return p.Text() == q.Text() && p.Int() == q.Int()
}
