package aliasing

import (
	"fmt"
	"go/token"
	"slices"

	"github.com/policylint/policylint/internal/check"
	"github.com/policylint/policylint/internal/finding"
	"github.com/policylint/policylint/internal/flow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/program"
	"github.com/policylint/policylint/internal/roles"
	"github.com/policylint/policylint/internal/words"
)

// checkShared finds policy memory that tool code in the same process can reach and write.
func checkShared(s *check.Subject) {
	if len(s.Policy.Cells) == 0 {
		return
	}
	for _, b := range s.Boundaries {
		if onlyObeys(s, b) {
			continue
		}
		// One value that crosses is one cause, however many ways lead on from it.
		done := map[*reach]bool{}
		explore(s, b, visitor{
			value:    func(at *reach) bool { return !settled(done, at, func() bool { return reportWritable(s, b, at) }) },
			callable: func(at *reach) bool { return !settled(done, at, func() bool { return reportMutator(s, b, at) }) },
		})
	}
	checkBuiltInTools(s)
}

func settled(done map[*reach]bool, at *reach, report func() bool) bool {
	root := at
	for root.from != nil {
		root = root.from
	}
	done[root] = done[root] || report()
	return done[root]
}

// onlyObeys reports whether every tool behind a boundary is in sight, and reads what it is given in order to obey it.
func onlyObeys(s *check.Subject, b *roles.Boundary) bool {
	if !b.At.IsCall() || b.At.IsOpaque() || len(s.Calls(model.Symbol)) > 0 {
		return false
	}
	if t := b.At.Args[0].Type.Symbol; t == nil || t.Pkg == nil || t.Pkg.Name != "main" && token.IsExported(t.Name) {
		return false
	}
	callees := b.At.Callees()
	return slices.ContainsFunc(callees, s.LeadsToDecision) && !slices.ContainsFunc(callees, func(fn *program.Func) bool {
		return len(s.Episode(&roles.Entry{Func: fn}).Writes) > 0
	})
}

func reportWritable(s *check.Subject, b *roles.Boundary, at *reach) bool {
	if !at.typ.IsReference() {
		return false
	}
	access, target := at.access, at.typ.Deref()
	origin, read := enforcedVariable(s, at)
	switch {
	case origin != nil:
		access = "*" + access
	case target.Kind == ir.Struct && !target.IsLibrary():
		field := writableField(s, target)
		if field == nil {
			return false
		}
		access += field.String()
	case target.IsCollection():
		access += "[i]"
	case !target.IsLibrary():
		return false
	}
	if origin == nil {
		origin, read = s.Enforced(at.origins(s, at.Ref))
	}
	// What comes out of a channel that the runtime never fills is the tool's own; keeping it is policy-borrowed.
	if origin == nil || origin.Value.Type.Kind == ir.Chan {
		return false
	}

	f := finding.Finding{
		Rule:    "policy-shared",
		Message: fmt.Sprintf("%s can write %s, the very memory that %s decides by", b.Tool, access, decider(read)),
		Remedy:  "Give the tool a deep copy (clone every map and slice in it), or only a function that answers its question.",
	}
	site := siteOf(origin, at.site)
	if copied := copyIntoMapping(s, origin); copied != nil {
		site, f.Rule = copied, "policy-mapped"
		f.Message = fmt.Sprintf("the mapping is read-only, but %s still points to the memory that %s decides by, and %s can write it", access, decider(read), b.Tool)
		f.Remedy = "Put a deep copy or a serialised form in the mapping, so that nothing in it points to the live rules."
	} else {
		f.Fix = cloneFix(at, site)
	}
	var t check.Trace
	if origin.Value.Op != ir.Param {
		t.Add(origin.Value, "the memory is made here")
	} else if last := origin.Path.LastField(); last != nil {
		t.At(last.Head.Pos, "%s holds the memory", last.Head)
	}
	t.Flow(origin)
	traceHandOver(&t, b, at)
	t.Enforcement(read, "the same memory")
	f.Trace = t
	s.Report(site, f)
	return true
}

// enforcedVariable finds the variable behind a pointer to a pointer, an interface or a scalar, if decisions read it.
// Origins would look through the variable, at what it holds.
func enforcedVariable(s *check.Subject, at *reach) (*flow.Step, roles.Read) {
	t := at.typ
	if t.Kind != ir.Pointer || t.Elem.Kind == ir.Struct || t.Elem.IsCollection() || !s.Policy.IsContainer(t) {
		return nil, roles.Read{}
	}
	isVariable := func(step *flow.Step) bool {
		return step.Value.Op == ir.Alloc && step.Value.Type == t && step.Path == nil
	}
	var given []*flow.Step
	at.walk(s, at.Ref, func(step *flow.Step, _ *scope) bool {
		if isVariable(step) {
			given = append(given, step)
		}
		return !isVariable(step)
	}, nil)
	for _, read := range s.Policy.Reads {
		if read.Value.Type != t || read.IsAddress() || given == nil {
			continue
		}
		var enforced []*flow.Step
		s.Walk(flow.Query{Heap: true, Ascend: true, Visit: func(step *flow.Step) bool {
			if isVariable(step) {
				enforced = append(enforced, step)
			}
			return !isVariable(step)
		}}, read.With(read.Value))
		if origin, _ := s.Common(given, enforced); origin != nil {
			return origin, read
		}
	}
	return nil, roles.Read{}
}

func decider(read roles.Read) string {
	if read.Decision == nil {
		return read.Value.Func().String()
	}
	return read.Decision.Func.String()
}

// writableField returns the path to policy that another package can assign to in a struct, or nil.
func writableField(s *check.Subject, t *program.Type) *flow.Path {
	for _, field := range t.Fields {
		if cell := s.Policy.Cell(field); cell != nil && token.IsExported(field.Base()) && field.Type.Kind != ir.Struct || cell != nil && field.Type.IsLibrary() && isVisible(field) {
			return s.Prepend(field, nil)
		}
		if field.Type.Kind == ir.Struct && isVisible(field) {
			if inner := writableField(s, field.Type); inner != nil {
				return s.Prepend(field, inner)
			}
		}
	}
	return nil
}

// copyIntoMapping returns the store by which a reference to live memory gets into a mapping.
func copyIntoMapping(s *check.Subject, origin *flow.Step) *program.Value {
	for _, step := range origin.Chain() {
		if step.Write != nil && step.Write.At.Op == ir.Store && slices.ContainsFunc(s.OriginsBy(flow.Query{}, step.With(step.Write.Root)), func(o *flow.Step) bool {
			return s.Row(o.Site(), nil, model.Map) != nil
		}) {
			return step.Write.At
		}
	}
	return nil
}

// cloneFix is certain only where the operand itself is a map or slice that holds no further references.
func cloneFix(at *reach, site *program.Value) *finding.Fix {
	t := at.typ
	if at.Path != nil || t.Kind != ir.Slice && t.Kind != ir.Map || t.Elem.Kind > ir.String && (t.Elem.IsReference() || !t.Elem.In(model.Immutable)) {
		return nil
	}
	operands := site.Arguments()
	i := slices.Index(operands, at.Value)
	if i < 0 || site.Op != ir.Return && !site.IsCall() || site.Mode&(ir.Go|ir.Defer) != 0 || at.Value.Op != ir.Load || at.Value.Args[0].Op != ir.Field {
		return nil
	}
	fix := &finding.Fix{Kind: finding.CloneSlice, At: site.Pos(), Operand: i}
	if t.Kind == ir.Map {
		fix.Kind = finding.CloneMap
	}
	return fix
}

func traceHandOver(t *check.Trace, b *roles.Boundary, at *reach) {
	if at.site != b.At {
		t.Add(at.site, "%s gives it away as %s", at.site.Func(), at.access)
	}
	t.Add(b.At, "%s is tool code: %s", b.Tool, b.Evidence)
}

// reportMutator reports a function that the tool can call to widen its own rules, with nobody asked.
func reportMutator(s *check.Subject, b *roles.Boundary, at *reach) bool {
	in := unguardedInstall(s, at.scope.fn)
	// A function that is handed over on its own, and vets its input, is the runtime's chosen way to ask.
	if in == nil || at.scope.receiver == nil && vetsInput(in) {
		return false
	}
	_, read := s.Enforced(at.origins(s, in.Memory))
	if read.Step == nil {
		return false
	}
	var t check.Trace
	traceHandOver(&t, b, at)
	t.Calls(in.At.Frame.Calls())
	t.Add(in.At.Value, "%s %s %s", in.At.Value.Func(), in.Verb, in.Target)
	t.Enforcement(read, in.Target)
	s.Report(at.site, finding.Finding{
		Rule:    "policy-shared",
		Message: fmt.Sprintf("%s can call %s, which %s %s, the rules that %s decides by", b.Tool, at.access, in.Verb, in.Target, decider(read)),
		Trace:   t,
		Remedy:  "Give the tool only the functions that it needs, or a wrapper type with no method that changes the rules. A narrow interface is not enough: the tool can assert a wider one.",
	})
	return true
}

// unguardedInstall returns a change that fn makes to policy without asking anyone or keeping a record.
func unguardedInstall(s *check.Subject, fn *program.Func) *roles.Install {
	e := s.Episode(&roles.Entry{Func: fn})
	for _, in := range e.Installs {
		recorded := slices.ContainsFunc(e.Ledger, func(op *roles.LedgerOp) bool { return op.Describes(in) })
		if !in.Kernel && !recorded && !slices.ContainsFunc(flow.Stack(in.At), func(ref flow.Ref) bool { return needsConsent(s, ref) }) {
			return in
		}
	}
	return nil
}

func vetsInput(in *roles.Install) bool {
	first := flow.Outermost(in.At)
	return slices.ContainsFunc(first.Block.AllControls(), func(edge program.Edge) bool { return !edge.Other().Leads(first.Block) })
}

// needsConsent reports whether the runtime asks someone else, or other rules, on the way to an instruction.
func needsConsent(s *check.Subject, ref flow.Ref) bool {
	for _, v := range ref.Value.Func().Values {
		asks := v.Op == ir.Apply || v.Op == ir.Invoke && v.Symbol.Pkg != nil || v.IsReceive() || v.Op == ir.Select || s.Row(v, nil, model.Next) != nil ||
			v.Op == ir.Call && v.Symbol.Func != nil && consenting.In(v.Symbol.Base())
		if asks && v != ref.Value && v.Precedes(ref.Value) && len(v.Users()) > 0 {
			return true
		}
	}
	d := s.DecisionOf(ref.Value.Func())
	return d != nil && slices.ContainsFunc(d.Checks, func(c *roles.Check) bool { return c.Guard.From != nil && s.Refusal(c.Guard.To()) != nil })
}

var consenting = words.Of("ask confirm prompt approve review consent authorize")

// checkBuiltInTools finds a tool whose code is in sight, holds the policy, and changes it.
func checkBuiltInTools(s *check.Subject) {
	for _, t := range s.Types {
		for _, box := range s.Boxes(t) {
			if !roles.IsExtensionPoint(box.Type) {
				continue
			}
			b := &roles.Boundary{At: box, Tool: t.Name(), Evidence: "it is used as a " + box.Type.Name()}
			held := &reach{Ref: flow.Ref{Value: box.Args[0]}}
			for _, m := range box.Type.Methods {
				if fn := t.Method(m.Name); fn != nil && reportMutator(s, b, &reach{access: "its own " + m.Name, site: box, scope: &scope{fn, held}}) {
					break
				}
			}
		}
	}
}
