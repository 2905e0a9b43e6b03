package install

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
)

// startsItsTool reports whether the function of ref, which leads to an install, also starts the tool that this is for.
func (r *run) startsItsTool(in *Install, ref valueflow.Ref) bool {
	if in.reachesRunningTools() {
		return false
	}
	for _, start := range ref.Value.Func().Values {
		if start == ref.Value || !r.tools.StartsTool(start) {
			continue
		}
		if !r.live.BelongsTo(r.entry, ref.With(start)) || !r.isForStart(in, ref, start) {
			continue
		}
		// Another of the firewall's commands, run in the container, is no tool.
		if in.Target != theFirewall || !slices.ContainsFunc(r.ruleOf(ref.WithEach(start.Args)).tokens, isFirewall) {
			return true
		}
	}
	return false
}

// isPerTool reports whether the rules that an install changes are keyed, or are the kernel's, and so can be those of one tool.
func (in *Install) isPerTool() bool { return in.Kernel || len(in.Keys) > 0 }

// reachesRunningTools reports whether an install adds to rules that all tools share.
func (in *Install) reachesRunningTools() bool {
	if in.isPerTool() {
		return false
	}
	return !in.Replaces || in.IsEscalation()
}

// mayBeFirstRules reports whether an install may give one tool the first rules that it has.
func (in *Install) mayBeFirstRules() bool {
	switch {
	case !in.isPerTool(), in.IsEscalation():
		return false
	case in.Kernel:
		return true
	}
	return in.Replaces && !in.Extends
}

// isForStart reports whether an install, which ref leads to, is for the tool that a call in the same function starts.
func (r *run) isForStart(in *Install, ref valueflow.Ref, start *program.Value) bool {
	// Rules that are keyed by the child, or put on it by the kernel, have to wait until it exists.
	followsChild := start.Dominates(ref.Value) && r.tools.StartsChildItself(start)
	if followsChild && in.mayBeFirstRules() {
		return true
	}
	return ref.Value.Precedes(start) && r.isTied(in, ref.With(start))
}

// isTied reports whether a tool is started from the same request or objects as an install is made.
func (r *run) isTied(in *Install, start valueflow.Ref) bool {
	sources := r.sourcesOf(slices.Concat(in.Keys, in.Data))
	if len(sources) == 0 {
		return true // fixed rules
	}
	for source := range r.started.Get(start, func() map[*program.Value]bool { return r.sourcesOf(start.WithEach(start.Value.Args)) }) {
		if sources[source] {
			return true
		}
	}
	return false
}

// sourcesOf returns the parameters and library calls of this run that some values are computed from.
func (r *run) sourcesOf(refs []valueflow.Ref) map[*program.Value]bool {
	sources := map[*program.Value]bool{}
	r.Slice(valueflow.Query{Derive: true, Keys: true, Share: true, Limit: nearest, Visit: func(s *valueflow.Step) bool {
		site := s.Site()
		isCaptured := site.Op == ir.FreeVar && s.Frame == nil
		if isCaptured || site.Type.IsContext() {
			return false
		}
		isArgument := site.Op == ir.Param && s.Frame == nil && !site.IsReceiver()
		if isArgument || site.IsReceive() || site.IsOpaque() {
			sources[site] = true
		}
		return !site.IsReceive()
	}}, refs...)
	return sources
}

// follows reports whether a function on the way to an install has first made a call that satisfies match.
func follows(in *Install, match func(*program.Value) bool) bool {
	for _, ref := range valueflow.Stack(in.At) {
		v := ref.Value
		for _, call := range v.Func().Values {
			if call == v || !call.IsCall() {
				continue
			}
			if !call.Precedes(v) && v.Mode&ir.Defer == 0 {
				continue
			}
			if match(call) {
				return true
			}
		}
	}
	return false
}
