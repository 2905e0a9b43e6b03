package aliasing

import (
	"fmt"
	"maps"
	"slices"

	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/install"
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
	m := &mutators{surface: newSurface(s)}
	harmless := map[state]bool{}
	for _, b := range s.Boundaries {
		if onlyObeys(s, b) {
			continue
		}
		for _, given := range b.Given {
			checkGiven(m, b, given, harmless)
		}
	}
	m.checkBuiltInTools()
}

// checkGiven reports the nearest policy that a value leads to, preferring that of a certain decision. One value that crosses
// is one cause, however many ways lead on from it. If it leads to none, all that it does lead to is added to harmless.
func checkGiven(m *mutators, b *tool.Boundary, given *program.Value, harmless map[state]bool) {
	r, metPolicy := m.newReacher(harmless), false
	var best *leak
	r.walk(given, b.At, func(a *access) bool {
		found := m.leakAt(a)
		if found == nil {
			return true
		}
		metPolicy = true
		if best.isAsSureAs(found.read) {
			return true
		}
		if a.fn == nil {
			if r.isOfOtherReceiver(a) || isToolsCopy(m.Subject, b, a) {
				return true
			}
		}
		best = found
		return best.read.Level() < evidence.Certain
	})
	switch {
	case !metPolicy:
		maps.Copy(harmless, r.seen)
	case best == nil:
	case best.install != nil:
		m.report(b, best)
	default:
		reportWritable(m.Subject, b, best.access, best.read)
	}
}

// A leak is an access by which a tool changes policy.
type leak struct {
	*access
	read    policy.Read
	install *install.Install // if the access is a call
}

// isAsSureAs reports whether a leak, which may be nil, is of policy that is shown at least as well as that of a read.
func (l *leak) isAsSureAs(read policy.Read) bool { return l != nil && l.read.Level() >= read.Level() }

// leakAt returns the leak that an access is, or nil.
func (m *mutators) leakAt(a *access) *leak {
	if a.fn != nil {
		return m.mutation(a)
	}
	memory, isPolicy := m.Policy.At(a.location)
	if !isPolicy || !canWrite(a) {
		return nil
	}
	if isFrozenTable(m.Subject, a.location) {
		return nil
	}
	return &leak{access: a, read: memory.Read}
}

// canWrite reports whether an access lets the tool change memory that is not its own.
func canWrite(a *access) bool {
	if !a.writable {
		return false
	}
	if a.typ.In(model.Immutable) && a.location.Parent == nil {
		return false
	}
	// What comes out of a channel that the runtime never fills is the tool's; keeping it is policy-borrowed.
	for on := a.from; on != nil && a.location.Object.Kind == pointsto.External; on = on.from {
		if on.received {
			return on.location.Object.Kind != pointsto.External
		}
	}
	return true
}

func reportWritable(s *check.Subject, b *tool.Boundary, a *access, read policy.Read) {
	target := a.String()
	if a.location.Parent == nil && a.typ.Kind != ir.Struct {
		target = "*" + target
	}
	f := finding.Finding{
		Rule:       "policy-shared",
		Message:    fmt.Sprintf("%s can write %s, the very memory that %s decides by", b.Tool, target, decider(read)),
		Remedy:     "Give the tool a deep copy (clone every map and slice in it), or only a function that answers its question.",
		Confidence: evidence.Confidence(read.Level(), b.Level()),
	}
	var t check.Trace
	if made := a.location.Object.Site; made.Op != ir.Param {
		t.Add(made, "the memory is made here")
	} else if a.location.Object.Holder != nil && program.IsField(a.location.Object.Holder.Step) {
		field := a.location.Object.Holder.Step
		t.At(field.Pos, "%s holds the memory", field)
	}
	site, flow := a.site, flowTo(s, a)
	if flow != nil {
		t.Flow(flow)
	}
	if copied := copyIntoMapping(s, flow); copied != nil {
		site, f.Rule = copied, "policy-mapped"
		f.Message = fmt.Sprintf("the mapping is read-only, but %s still points to the memory that %s decides by, and %s can write it", target, decider(read), b.Tool)
		f.Remedy = "Put a deep copy or a serialised form in the mapping, so that nothing in it points to the live rules."
	} else if send := sendOf(s, a); send != nil {
		site = send
	} else {
		f.Fix = cloneFix(a)
	}
	traceHandOver(&t, b, a)
	t.Enforcement(read, "the same memory")
	f.Trace = t
	s.Report(site, f)
}

// flowTo returns the way by which the object of an access gets from where it is made to the tool, or nil.
func flowTo(s *check.Subject, a *access) *valueflow.Step {
	// The path to the reference lacks the steps that lie within the object.
	steps := slices.Collect(a.ref.Path.Steps())
	for l := a.location; l.Parent != nil && len(steps) > 0 && steps[len(steps)-1].Base() == l.Step.Base(); l = l.Parent {
		steps = steps[:len(steps)-1]
	}
	reference := a.ref.With(a.ref.Value)
	for _, step := range steps {
		reference.Path = s.Append(reference.Path, step)
	}
	object := a.location.Object
	return s.Find(valueflow.Query{Heap: true, Ascend: true}, reference, func(step *valueflow.Step) bool {
		if step.Value != object.Site {
			return false
		}
		return step.Path == nil || object.Holder != nil
	})
}

// sendOf returns the last send by which the memory of an access gets to the tool, or nil.
func sendOf(s *check.Subject, a *access) *program.Value {
	for on := a; on != nil; on = on.from {
		if !on.received {
			continue
		}
		for _, w := range slices.Concat(s.Stores(on.location), s.WritesTo(on.location.Object.Site)) {
			if w.Value != nil && s.Pointers.Leads(s.PointsTo(valueflow.Ref{Value: w.Value}), a.location) {
				return w.At
			}
		}
	}
	return nil
}

// copyIntoMapping returns the store by which a flow gets into a mapping, or nil.
func copyIntoMapping(s *check.Subject, flow *valueflow.Step) *program.Value {
	isMapping := func(l *pointsto.Location) bool {
		made, _ := l.Object.Site.Source()
		return s.Row(made, nil, model.Map) != nil
	}
	for _, step := range flow.Chain() {
		w := step.Write
		if w == nil || w.At.Op != ir.Store {
			continue
		}
		if slices.ContainsFunc(s.PointsTo(step.With(w.At.Args[0])), isMapping) {
			return w.At
		}
	}
	return nil
}

// cloneFix is certain only where the operand itself is a field's map or slice, and holds no further references.
func cloneFix(a *access) *finding.Fix {
	v, site := a.ref.Value, a.site
	if a.ref.Path.Len() != 1 || v.Op != ir.Load || v.Args[0].Op != ir.Field {
		return nil
	}
	kind, isCollection := map[ir.Kind]finding.FixKind{ir.Slice: finding.CloneSlice, ir.Map: finding.CloneMap}[v.Type.Kind]
	if !isCollection || !isFlat(v.Type.Elem) {
		return nil
	}
	operand := slices.Index(site.Arguments(), v)
	if operand < 0 || site.Mode&(ir.Go|ir.Defer) != 0 {
		return nil
	}
	if site.Op != ir.Return && !site.IsCall() {
		return nil
	}
	return &finding.Fix{Kind: kind, At: site.Pos(), Operand: operand}
}

// isFlat reports whether a copy of a value of type t shares nothing that can be written.
func isFlat(t *program.Type) bool {
	if t.IsBasic() {
		return true
	}
	return !t.IsReference() && t.In(model.Immutable)
}

func traceHandOver(t *check.Trace, b *tool.Boundary, a *access) {
	for on := a; on != nil; on = on.from {
		if on.supplier != nil {
			t.Add(on.supplier, "%s puts it in the context", on.supplier.Func())
		}
	}
	if a.site != b.At {
		t.Add(a.site, "%s gives it away as %s", a.site.Func(), a)
	}
	t.Add(b.At, "%s is tool code: %s", b.Tool, b.Evidence)
}

// isFrozenTable reports whether the program freezes a script's table, alone or with the one that holds it.
func isFrozenTable(s *check.Subject, l *pointsto.Location) bool {
	return slices.ContainsFunc(s.Calls(model.Freeze), func(call *program.Value) bool {
		frozen := call.Operand(call.Symbol.Row(model.Freeze).Subject)
		if frozen.Type.In(model.BPFMap) {
			return false
		}
		for reached := range s.Pointers.Reachable(s.PointsTo(valueflow.Ref{Value: frozen})) {
			if reached.Object == l.Object {
				return true
			}
		}
		return false
	})
}
