package install

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/live"
	"github.com/policylint/policylint/internal/roles/names"
)

// isNew reports whether an origin is made during the run, so that no running tool's decision has seen it.
func (r *run) isNew(origin *valueflow.Step) bool {
	site := origin.Site()
	switch {
	case site.Op == ir.Alloc:
	case site.Op != ir.Call || r.Row(site, nil, model.Wait) != nil:
		return false
	case r.isHandedBack(origin):
		return false
	}
	top := valueflow.Outermost(valueflow.Ref{Value: site, Frame: origin.Frame})
	return top.Func() == r.entry.Func && r.entry.Covers(top)
}

// isHandedBack reports whether a library call yields one of the program's own objects, as a cache does.
func (r *run) isHandedBack(result *valueflow.Step) bool {
	if result.IsOutput() || len(result.Site().Symbol.Rows) > 0 {
		return false
	}
	return slices.ContainsFunc(r.PointsTo(result.With(result.Value)), func(l *pointsto.Location) bool { return l.Object.Kind == pointsto.Allocated })
}

// isAllNew reports whether all the objects that a value may refer to are made during the run.
func (r *run) isAllNew(value valueflow.Ref) bool {
	origins := slices.DeleteFunc(r.OriginsBy(valueflow.Query{}, value), func(o *valueflow.Step) bool { return o.Value.Op == ir.Const })
	return len(origins) > 0 && !slices.ContainsFunc(origins, func(o *valueflow.Step) bool {
		return !r.isNew(o) || r.Row(o.Site(), o.Frame, model.Open) != nil
	})
}

// isSetUp reports whether an install is for a tool that is not running: it has yet to start, or has ended.
func (r *run) isSetUp(in *Install, all []*Install) bool {
	startsTool := func(ref valueflow.Ref) bool { return r.startsItsTool(in, ref) }
	switch {
	case in.handle.Value != nil && r.isAllNew(in.handle), r.isPublishedLater(in, all):
		return true
	case slices.ContainsFunc(valueflow.Stack(in.At), startsTool):
		return true
	case in.IsEscalation():
		return false
	case r.isForNewSandbox(in):
		return true
	case !in.Kernel:
		return r.opensSession(in) || r.equipsNewObject(in)
	case r.isTeardown(in):
		return true
	}
	return r.buildsNewFilter(in, all) || r.repeatsStartUp(in)
}

// isTeardown reports whether a kernel install takes away the rules of a tool that has ended, or never started.
func (r *run) isTeardown(in *Install) bool {
	if in.lifts {
		startsOrEnds := func(call *program.Value) bool { return r.ending.RunBy(call) || r.tools.StartsTool(call) }
		return follows(in, startsOrEnds) || r.undoesOwnWork(in)
	}
	resets := slices.ContainsFunc(in.At.Frame.Calls(), (*program.Value).PassesOnlyNil)
	return resets && follows(in, r.ending.RunBy)
}

// isPublishedLater reports whether an install changes an object that the run is handed, and only then puts in force.
func (r *run) isPublishedLater(in *Install, all []*Install) bool {
	if in.origin == nil {
		return false
	}
	return slices.ContainsFunc(all, func(swap *Install) bool {
		if swap.origin == nil || !swap.Replaces {
			return false
		}
		if swap.origin.Value == in.origin.Value {
			return false // both are parts of one standing object
		}
		published := r.published.Get(swap, func() []*valueflow.Step { return r.OriginsBy(valueflow.Query{}, swap.Data...) })
		return slices.ContainsFunc(published, func(o *valueflow.Step) bool {
			_, holds := in.origin.Path.Cut(o.Path)
			return o.Value == in.origin.Value && holds && valueflow.Precedes(in.At, swap.At)
		})
	})
}

// opensSession reports whether an install gives a connection a whole set of rules: the first that it has.
func (r *run) opensSession(in *Install) bool {
	if !in.Replaces || in.Extends {
		return false
	}
	isConnection := func(s *valueflow.Step) bool {
		if s.Path == nil && s.Value.Type.In(model.Connection) {
			return true
		}
		return r.SourceOf(s) == model.FD
	}
	return slices.ContainsFunc(in.Keys, func(key valueflow.Ref) bool { return r.Find(valueflow.Query{}, key, isConnection) != nil })
}

// isForNewSandbox reports whether an install is under an identifier that this run makes up, and that no running tool can have:
// as the key of the table that holds the rules, or in the kernel rules of a constructor.
func (r *run) isForNewSandbox(in *Install) bool {
	isUnique := func(leaf *valueflow.Step) bool { return r.SourceOf(leaf) == model.Unique }
	if !slices.ContainsFunc(in.Grant.Inputs, isUnique) {
		return false
	}
	if !in.Kernel {
		isMadeUp := func(key valueflow.Ref) bool { return slices.ContainsFunc(r.ContentOf(key).Inputs, isUnique) }
		return slices.ContainsFunc(in.Keys, isMadeUp) && r.isLookedUp(in)
	}
	for f := in.At.Frame; f != nil; f = f.Caller {
		if r.returnsNewObject(f) {
			return true
		}
	}
	return false
}

// isLookedUp reports whether decisions take one entry of the table that in changes, and do not go through them all.
func (r *run) isLookedUp(in *Install) bool {
	return in.Cell != nil && !in.Cell.Read.Passes(func(s *valueflow.Step) bool {
		return s.Value.Op == ir.Element && s.Value.Args[0].Type.Kind == ir.Map
	})
}

// equipsNewObject reports whether an install gives default rules to an object that this run may have just made.
// Slices do not tell the new object of a get-or-create from the old, so whole rules with nothing from outside are assumed to be for the new:
//
//	if job, isNew := s.job(); isNew { job.policy = defaults }
func (r *run) equipsNewObject(in *Install) bool {
	if len(in.Grant.Inputs) > 0 || in.Cell == nil || !in.Cell.Holder {
		return false
	}
	return slices.ContainsFunc(r.OriginsBy(valueflow.Query{}, in.Memory), r.isNew)
}

// undoesOwnWork reports whether a filter is lifted by the function that puts it up: when that fails, or in the literal that it leaves its caller to clean up with.
func (r *run) undoesOwnWork(in *Install) bool {
	return slices.ContainsFunc(valueflow.Stack(in.At), func(ref valueflow.Ref) bool {
		undo, fn := ref.Value, ref.Value.Func()
		attachesFirst := func(v *program.Value) bool { return r.mayAttach(v) && v.Precedes(undo) }
		if undo.Block.ReturnsFailure() && slices.ContainsFunc(fn.Values, attachesFirst) {
			return true
		}
		if fn.Parent == nil || slices.ContainsFunc(r.live.EntriesOf(fn), func(e *live.Entry) bool { return e.Kind == live.Event }) {
			return false
		}
		returnsFunc := slices.ContainsFunc(fn.Parent.Results, func(t *program.Type) bool { return t.Kind == ir.Signature })
		return returnsFunc && slices.ContainsFunc(fn.Parent.Values, r.mayAttach)
	})
}

func (r *Finder) mayAttach(v *program.Value) bool {
	return r.attaching.RunBy(v)
}

// IsEscalation reports whether a function on the way to the install is named for granting.
func (in *Install) IsEscalation() bool {
	return slices.ContainsFunc(valueflow.Stack(in.At), func(ref valueflow.Ref) bool { return names.IsEscalation(ref.Value.Func().Name()) })
}

// buildsNewFilter reports whether an install is made by a method of a new object, in a run in which that object also makes its own table or chain.
func (r *run) buildsNewFilter(in *Install, all []*Install) bool {
	for f := in.At.Frame; f != nil; f = f.Caller {
		builds := slices.ContainsFunc(all, func(other *Install) bool { return other.builds && other.At.Frame.Has(f.Call) })
		if !builds {
			continue
		}
		if recv := f.Callee.Receiver(); recv != nil && r.isAllNew(valueflow.Ref{Value: recv, Frame: f}) {
			return true
		}
		if r.returnsNewObject(f) {
			return true
		}
	}
	return false
}

// returnsNewObject reports whether the callee of f is a constructor.
func (r *run) returnsNewObject(f *program.Frame) bool {
	result := f.Call.Result(0)
	if result == nil || result.Type.Kind != ir.Pointer || result.Type.IsLibrary() {
		return false
	}
	return r.isAllNew(valueflow.Ref{Value: result, Frame: f.Caller})
}

// repeatsStartUp reports whether an install puts back fixed rules that the program also installs when it starts.
func (r *run) repeatsStartUp(in *Install) bool {
	if in.lifts || len(in.Grant.Inputs) > 0 || len(in.Grant.Policy) > 0 {
		return false
	}
	for _, leaf := range slices.Concat(in.Grant.Constants, in.Grant.Ambient) {
		if leaf.Value.Op != ir.Global && !r.live.RunsAtStart(leaf.Value.Func()) {
			return false
		}
		if leaf.Value.IsReceiver() {
			return false
		}
	}
	return r.live.RunsAtStart(in.At.Value.Func())
}
