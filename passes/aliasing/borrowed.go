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
	"github.com/policylint/policylint/internal/roles/policy"
	"github.com/policylint/policylint/internal/roles/tool"
	"github.com/policylint/policylint/internal/rule/check"
	"github.com/policylint/policylint/internal/rule/finding"
)

// toolMemory is what tool code can hand to the runtime.
type toolMemory struct {
	results  map[*program.Value]bool     // calls into a tool
	callable map[*program.Func]bool      // functions that a tool can call
	channels map[*pointsto.Location]bool // channels that a tool can send on
	sent     map[*program.Type]bool      // the types within what it can send
	views    []*program.Value            // parameters that are views of a guest's memory
}

// checkBorrowed finds policy that keeps memory which a tool supplied and can still write.
func checkBorrowed(s *check.Subject) {
	if len(s.Policy.Cells) == 0 {
		return
	}
	if len(s.Boundaries) == 0 && !hasGuestMemory(s) && len(s.Calls(model.Symbol)) == 0 {
		return
	}
	tm := findToolMemory(s)
	reported := map[*program.Value]bool{}
	walkEnforced(s, suspects{tm.locations(s), tm.sent}, func(step *valueflow.Step, read policy.Read) bool {
		from := tm.describe(s, step)
		if from == "" {
			return true
		}
		store := keepingStore(s, step)
		if store == nil || reported[step.Site()] {
			return false
		}
		reported[step.Site()] = true
		var t check.Trace
		t.Add(step.Value, "this is %s", from)
		t.Flow(step)
		t.Enforcement(read, "the same memory")
		s.Report(store.At, finding.Finding{
			Rule:       "policy-borrowed",
			Message:    fmt.Sprintf("%s%s keeps %s, so the tool can still change what %s decides by", store.Root, store.Path, from, decider(read)),
			Trace:      t,
			Confidence: evidence.Confidence(read.Level()),
			Remedy:     "Copy it before checking and keeping it: slices.Clone or maps.Clone at every level, or string(b) for bytes.",
		})
		return false
	})
}

func hasGuestMemory(s *check.Subject) bool {
	return len(s.CallsYielding(model.GuestMemory)) > 0
}

// isGuestView reports whether v is a parameter whose type is a view of a guest's memory.
func isGuestView(v *program.Value) bool {
	return v.Op == ir.Param && v.Type.Source() == model.GuestMemory
}

func findToolMemory(s *check.Subject) *toolMemory {
	tm := &toolMemory{sent: map[*program.Type]bool{}, results: map[*program.Value]bool{}, callable: map[*program.Func]bool{}, channels: map[*pointsto.Location]bool{}}
	r := newSurface(s).newReacher(nil)
	for _, b := range s.Boundaries {
		if !b.Returns {
			tm.noteViews(b)
			continue // a script's arrays and objects are converted on the way in
		}
		tm.results[b.At] = !onlyObeys(s, b)
		for _, given := range b.Given {
			r.walk(given, b.At, tm.note)
		}
	}
	return tm
}

// noteViews notes the parameters by which a host function is handed the guest's own memory.
func (tm *toolMemory) noteViews(b *tool.Boundary) {
	for _, fn := range b.At.Callbacks() {
		for _, param := range fn.Params {
			if isGuestView(param) {
				tm.views = append(tm.views, param)
			}
		}
	}
}

func (tm *toolMemory) note(a *access) bool {
	if a.fn != nil {
		tm.callable[a.fn] = true
	} else if a.received {
		tm.channels[a.location.Parent] = true
		tm.noteSent(a.typ)
	}
	return true
}

func (tm *toolMemory) noteSent(t *program.Type) {
	if t == nil || t.IsBasic() || tm.sent[t] {
		return
	}
	tm.sent[t] = true
	tm.noteSent(t.Elem)
	for _, field := range t.Fields {
		if isVisible(field) {
			tm.noteSent(field.Type)
		}
	}
}

// locations returns all that the values which a tool supplies may refer to.
func (tm *toolMemory) locations(s *check.Subject) pointsto.Set {
	sets := []pointsto.Set{slices.Collect(maps.Keys(tm.channels))}
	for _, call := range slices.Concat(slices.Collect(maps.Keys(tm.results)), s.CallsYielding(model.GuestMemory), s.Calls(model.Symbol)) {
		sets = append(sets, resultsOf(s, call))
	}
	for fn := range tm.callable {
		for _, param := range fn.Params {
			if !param.IsReceiver() {
				sets = append(sets, s.PointsTo(valueflow.Ref{Value: param}))
			}
		}
	}
	for _, view := range tm.views {
		sets = append(sets, s.PointsTo(valueflow.Ref{Value: view}))
	}
	return pointsto.Union(sets...)
}

// resultsOf returns what the results of a call may refer to.
func resultsOf(s *check.Subject, call *program.Value) (set pointsto.Set) {
	for i := range call.ResultTypes() {
		if result := call.Result(i); result != nil {
			set = pointsto.Union(set, s.PointsTo(valueflow.Ref{Value: result}))
		}
	}
	return set
}

// describe says how the value at a step is the tool's memory, or returns "".
func (tm *toolMemory) describe(s *check.Subject, step *valueflow.Step) string {
	v, site := step.Value, step.Site()
	if isGuestView(v) && !isText(step) {
		return "memory of the guest, which it passes to " + v.Func().String()
	}
	if s.SourceOf(step) == model.GuestMemory {
		if holdsText := isText(step) && step.Path != nil; holdsText || v.Type.Kind == ir.Int {
			return ""
		}
		return "memory of the guest, from " + site.CalleeName()
	}
	if isText(step) || tool.IsExtensionPoint(v.Type) {
		return "" // the rules in an extension point that a tool returns confine only that extension
	}
	switch {
	case tm.results[site]:
		return "memory that " + site.CalleeName() + " returned"
	case s.Row(site, nil, model.Symbol) != nil:
		return "a variable of the plugin"
	case isOutermostArgument(step) && tm.callable[v.Func()] && isWritableFromOutside(step.Path):
		return "memory that the tool passes to " + v.Func().String()
	case tm.isSent(s, step):
		return "memory that the tool sends on " + v.String()
	}
	return ""
}

// isSent reports whether a step is a part of a message on a channel that a tool can send on.
func (tm *toolMemory) isSent(s *check.Subject, step *valueflow.Step) bool {
	if step.Value.Type.Kind != ir.Chan || step.Path == nil {
		return false
	}
	return slices.ContainsFunc(s.PointsTo(step.With(step.Value)), func(l *pointsto.Location) bool { return tm.channels[l] })
}

// isOutermostArgument reports whether a step is a parameter, other than the receiver, of the function at which its call stack ends.
func isOutermostArgument(step *valueflow.Step) bool {
	return step.Value.Op == ir.Param && !step.Value.IsReceiver() && step.Frame == nil
}

// isWritableFromOutside reports whether another package can name all the fields on a path.
// A tool cannot set an unexported field of what it passes, so the memory there is the runtime's own.
func isWritableFromOutside(path *valueflow.Path) bool {
	return !slices.ContainsFunc(path.Fields(), func(field *program.Symbol) bool { return field.Owner != nil && !isVisible(field) })
}

// keepingStore returns the store that makes borrowed memory part of the policy.
func keepingStore(s *check.Subject, step *valueflow.Step) (store *valueflow.Write) {
	for _, on := range step.Chain() {
		w := on.Write
		if w == nil || w.At.Op == ir.Send {
			continue
		}
		last := w.Path.LastField()
		switch isPolicy := last != nil && s.Policy.Cell(last.Head) != nil; {
		case isPolicy && !w.IsLocal():
			return w
		case isPolicy:
			store = w
		case store != nil:
		case !w.IsLocal(), w.At.Op == ir.Update:
			store = w
		}
	}
	return store
}
