package install

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
)

// startsItsTool reports whether the function of ref, which leads to an install, also starts the tool that this is for.
func (r *run) startsItsTool(in *Install, ref valueflow.Ref) bool {
	isOwn := in.Kernel || len(in.Keys) > 0
	// What is added to rules that all tools share also reaches those that are running.
	if !isOwn && (!in.Replaces || in.IsEscalation()) {
		return false
	}
	v := ref.Value
	for _, start := range v.Func().Values {
		if start == v || !r.tools.StartsTool(start) || !r.live.BelongsTo(r.entry, ref.With(start)) {
			continue
		}
		// Rules that are keyed by the child, or put on it by the kernel, have to wait until it exists.
		isFirst := in.Kernel || in.Replaces && !in.Extends
		mayBeAfterStart := isOwn && isFirst && !in.IsEscalation()
		hasToWait := mayBeAfterStart && start.Dominates(v) && r.tools.StartsChildItself(start)
		if !hasToWait && (!v.Precedes(start) || !r.isTied(in, ref.With(start))) {
			continue
		}
		// Another of the firewall's commands, run in the container, is no tool.
		if in.Target != theFirewall || !slices.ContainsFunc(r.ruleOf(ref.WithEach(start.Args)).tokens, isFirewall) {
			return true
		}
	}
	return false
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
		if site.Op == ir.FreeVar && s.Frame == nil || site.Type.IsContext() {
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

// followsEnd reports whether a function on the way to an install has run the tool, killed it, or waited for it to exit.
func (r *run) followsEnd(in *Install) bool {
	for _, ref := range valueflow.Stack(in.At) {
		v := ref.Value
		for _, end := range v.Func().Values {
			if end == v || !end.IsCall() {
				continue
			}
			if !end.Precedes(v) && v.Mode&ir.Defer == 0 {
				continue
			}
			if r.ending.RunBy(end) || r.tools.StartsTool(end) {
				return true
			}
		}
	}
	return false
}
