package aliasing

import (
	"fmt"
	"go/token"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/live"
	"github.com/policylint/policylint/internal/roles/policy"
	"github.com/policylint/policylint/internal/roles/tool"
	"github.com/policylint/policylint/internal/rule/check"
	"github.com/policylint/policylint/internal/rule/finding"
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
func onlyObeys(s *check.Subject, b *tool.Boundary) bool {
	if !b.At.IsCall() || b.At.IsOpaque() || s.Count(model.Symbol) > 0 {
		return false
	}
	if t := b.At.Args[0].Type.Symbol; t == nil || t.Pkg == nil || t.Pkg.Name != "main" && token.IsExported(t.Name) {
		return false
	}
	callees := b.At.Callees()
	return slices.ContainsFunc(callees, s.LeadsToDecision) && !slices.ContainsFunc(callees, func(fn *program.Func) bool {
		return len(s.Episode(&live.Entry{Func: fn}).Writes) > 0
	})
}

func reportWritable(s *check.Subject, b *tool.Boundary, at *reach) bool {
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
func enforcedVariable(s *check.Subject, at *reach) (*valueflow.Step, policy.Read) {
	t := at.typ
	if t.Kind != ir.Pointer || t.Elem.Kind == ir.Struct || t.Elem.IsCollection() || !s.Policy.IsContainer(t) {
		return nil, policy.Read{}
	}
	isVariable := func(step *valueflow.Step) bool {
		return step.Value.Op == ir.Alloc && step.Value.Type == t && step.Path == nil
	}
	var given []*valueflow.Step
	at.walk(s, at.Ref, func(step *valueflow.Step, _ *scope) bool {
		if isVariable(step) {
			given = append(given, step)
		}
		return !isVariable(step)
	}, nil)
	for _, read := range s.Policy.Reads {
		if read.Value.Type != t || read.IsAddress() || given == nil {
			continue
		}
		var enforced []*valueflow.Step
		s.Slice(valueflow.Query{Heap: true, Ascend: true, Visit: func(step *valueflow.Step) bool {
			if isVariable(step) {
				enforced = append(enforced, step)
			}
			return !isVariable(step)
		}}, read.With(read.Value))
		if origin, _ := s.Common(given, enforced); origin != nil {
			return origin, read
		}
	}
	return nil, policy.Read{}
}

func decider(read policy.Read) string {
	if read.Decision == nil {
		return read.Value.Func().String()
	}
	return read.Decision.Func.String()
}

// writableField returns the path to policy that another package can assign to in a struct, or nil.
func writableField(s *check.Subject, t *program.Type) *valueflow.Path {
	for _, field := range t.Fields {
		canChange := token.IsExported(field.Base()) && field.Type.Kind != ir.Struct || field.Type.IsLibrary() && isVisible(field)
		if canChange && s.Policy.Cell(field) != nil {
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
func copyIntoMapping(s *check.Subject, origin *valueflow.Step) *program.Value {
	isMapping := func(o *valueflow.Step) bool { return s.Row(o.Site(), nil, model.Map) != nil }
	for _, step := range origin.Chain() {
		if w := step.Write; w != nil && w.At.Op == ir.Store && slices.ContainsFunc(s.LocalOrigins(step.With(w.Root)), isMapping) {
			return w.At
		}
	}
	return nil
}

// cloneFix is certain only where the operand itself is a map or slice that holds no further references.
func cloneFix(at *reach, site *program.Value) *finding.Fix {
	t := at.typ
	if at.Path != nil || t.Kind != ir.Slice && t.Kind != ir.Map {
		return nil
	}
	if isFlat := t.Elem.IsBasic() || !t.Elem.IsReference() && t.Elem.In(model.Immutable); !isFlat {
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

func traceHandOver(t *check.Trace, b *tool.Boundary, at *reach) {
	if at.site != b.At {
		t.Add(at.site, "%s gives it away as %s", at.site.Func(), at.access)
	}
	t.Add(b.At, "%s is tool code: %s", b.Tool, b.Evidence)
}
