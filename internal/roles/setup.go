package roles

import (
	"slices"

	"github.com/policylint/policylint/internal/flow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/program"
	"github.com/policylint/policylint/internal/words"
)

// isFresh reports whether an origin is made during the episode, so that nothing enforces it yet.
func (r *Roles) isFresh(entry *Entry, origin *flow.Step) bool {
	site := origin.Site()
	if site.Op != ir.Alloc && (site.Op != ir.Call || r.Row(site, nil, model.Wait) != nil) {
		return false
	}
	top := Stack(flow.Ref{Value: site, Frame: origin.Frame})[0].Value
	return top.Func() == entry.Func && entry.Covers(top)
}

// precedesStart reports whether an install is for a tool that is started along with it, or that a constructor is making.
func (r *Roles) precedesStart(e *Episode, in *Install) bool {
	escalates := in.escalates()
	for i, ref := range Stack(in.At) {
		v, fn := ref.Value, ref.Value.Func()
		if words.Constructing.Starts(fn.Name()) && len(fn.Results) > 0 && !escalates && !in.Kernel {
			return true
		}
		if name := fn.Name(); launching.Starts(name) && words.Identity.In(name) && !words.Widening.In(name) && !updating.In(name) && !escalates {
			return true
		}
		if (in.Kernel || len(in.Keys) > 0 || in.Replaces && !escalates) && slices.ContainsFunc(fn.Values, func(start *program.Value) bool {
			inEpisode := i > 0 || e.Covers(start)
			return start != v && r.StartsTool(start) && inEpisode && (v.Precedes(start) || start.Dominates(v) && r.startsToolItself(start) && !escalates && (in.isKeyed || in.Kernel))
		}) {
			return true
		}
	}
	return in.Kernel && in.handle.Value != nil && r.isNewHandle(e.Entry, in.handle)
}

// escalates reports whether a function on the way to the install is named for granting.
func (in *Install) escalates() bool {
	return slices.ContainsFunc(Stack(in.At), func(ref flow.Ref) bool { return words.Escalating.Starts(ref.Value.Func().Name()) })
}

// isSetUp reports whether, by the names on the way, an install prepares a new sandbox or takes down one that is done.
func (r *Roles) isSetUp(e *Episode, in *Install) bool {
	escalates, recorded := in.escalates(), e.namesRecordOf(in)
	if in.Stacks && !escalates && !recorded {
		return true // a stacked filter can only narrow, unless the program treats it as a grant
	}
	for i, ref := range Stack(in.At) {
		fn := ref.Value.Func()
		name := fn.Name()
		if in.Kernel && words.Destroying.In(name) && !escalates {
			return true
		}
		if escalates || recorded || words.Widening.In(name) {
			continue
		}
		perSandbox := in.Kernel && (i > 0 || words.Identity.In(name)) || in.isKeyed
		if perSandbox && words.Creating.Starts(name) && !updating.In(name) {
			return true
		}
	}
	return false
}

var launching = words.Of("create start launch spawn provision setup")

var updating = words.Of("rule host exception pinhole hole port dest egress")
