package roles

import (
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/live"
	"github.com/policylint/policylint/internal/roles/names"
	"github.com/policylint/policylint/internal/roles/words"
)

// isFresh reports whether an origin is made during the episode, so that nothing enforces it yet.
func (r *Roles) isFresh(entry *live.Entry, origin *valueflow.Step) bool {
	site := origin.Site()
	if site.Op != ir.Alloc && (site.Op != ir.Call || r.Row(site, nil, model.Wait) != nil) {
		return false
	}
	top := valueflow.Outermost(valueflow.Ref{Value: site, Frame: origin.Frame})
	return top.Func() == entry.Func && entry.Covers(top)
}

// precedesStart reports whether an install is for a tool that is not running yet. That holds whatever is recorded.
func (r *Roles) precedesStart(e *Episode, in *Install) bool {
	escalates := in.escalates()
	for _, ref := range valueflow.Stack(in.At) {
		if !escalates && makesTool(ref.Value.Func(), in) || r.startsToolBeside(e, in, ref, escalates) {
			return true
		}
	}
	return in.Kernel && in.handle.Value != nil && r.isNewHandle(e.Entry, in.handle)
}

// makesTool reports whether fn is a constructor, or is named for starting a tool, as "startSandbox" is.
func makesTool(fn *program.Func, in *Install) bool {
	name := fn.Name()
	if words.Constructing.Starts(name) && len(fn.Results) > 0 && !in.Kernel {
		return true
	}
	return launching.Starts(name) && words.Identity.In(name) && !namesChange(name)
}

// startsToolBeside reports whether the function of ref, which leads to an install, also starts the tool that this is for.
func (r *Roles) startsToolBeside(e *Episode, in *Install, ref valueflow.Ref, escalates bool) bool {
	// What is added to rules that all tools share also reaches those that are running.
	if isPerTool := in.Kernel || len(in.Keys) > 0 || in.Replaces && !escalates; !isPerTool {
		return false
	}
	// Rules that are keyed by the child, or put on it by the kernel, have to wait until it exists.
	needsChild := !escalates && (in.isKeyed || in.Kernel)
	v := ref.Value
	return slices.ContainsFunc(v.Func().Values, func(start *program.Value) bool {
		if start == v || !r.StartsTool(start) || ref.Frame == nil && !e.Covers(start) {
			return false
		}
		return v.Precedes(start) || needsChild && start.Dominates(v) && r.StartsChildItself(start)
	})
}

// isSetUp reports whether, by the names on the way, an install prepares a new sandbox or takes down one that is done.
// These are weaker signs than those of precedesStart, and a record of the install outweighs most of them.
func (e *Episode) isSetUp(in *Install) bool {
	if in.escalates() {
		return false
	}
	recorded := e.namesRecordOf(in)
	if in.Stacks && !recorded {
		return true // a stacked filter can only narrow, unless the program treats it as a grant
	}
	return slices.ContainsFunc(valueflow.Stack(in.At), func(ref valueflow.Ref) bool {
		name := ref.Value.Func().Name()
		if in.Kernel && words.Destroying.In(name) {
			return true
		}
		perSandbox := in.Kernel && (ref.Frame != nil || words.Identity.In(name)) || in.isKeyed
		return !recorded && perSandbox && words.Creating.Starts(name) && !namesChange(name)
	})
}

// escalates reports whether a function on the way to the install is named for granting.
func (in *Install) escalates() bool {
	return slices.ContainsFunc(valueflow.Stack(in.At), func(ref valueflow.Ref) bool { return words.Escalating.Starts(ref.Value.Func().Name()) })
}

// namesChange reports whether what a function creates is a rule or a grant, and so no sandbox.
func namesChange(function string) bool { return words.Widening.In(function) || openings.In(function) }

var (
	launching = words.Of("create start launch spawn provision setup")
	openings  = words.Of("rule host exception pinhole hole port dest egress")
)

// isNewHandle reports whether a kernel object is loaded during the episode, and so confines nothing yet.
func (r *Roles) isNewHandle(entry *live.Entry, handle valueflow.Ref) bool {
	origins := slices.DeleteFunc(r.LocalOrigins(handle), func(o *valueflow.Step) bool { return o.Value.Op == ir.Const })
	return len(origins) > 0 && !slices.ContainsFunc(origins, func(o *valueflow.Step) bool {
		return !r.isFresh(entry, o) || o.Site().IsCall() && strings.Contains(names.Called(o.Site()), "Pinned")
	})
}
