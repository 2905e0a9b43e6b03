package aliasing

import (
	"go/token"
	"slices"

	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/live"
	"github.com/policylint/policylint/internal/roles/tool"
	"github.com/policylint/policylint/internal/rule/check"
)

// onlyObeys reports whether every tool behind a boundary is in sight, and reads what it is given in order to obey it.
func onlyObeys(s *check.Subject, b *tool.Boundary) bool {
	if !b.At.IsCall() || b.At.IsOpaque() || s.MayBeLoaded(b) {
		return false
	}
	if len(b.At.Args) == 0 {
		return false // a function that is declared to be a tool
	}
	t := b.At.Args[0].Type.Symbol
	if t == nil || t.Pkg == nil {
		return false
	}
	if t.Pkg.Name != "main" && token.IsExported(t.Name) {
		return false // an importer can add tools
	}
	callees := b.At.Callees()
	return slices.ContainsFunc(callees, s.LeadsToDecision) && !slices.ContainsFunc(callees, func(fn *program.Func) bool {
		return len(s.Installer.InstallsOf(&live.Entry{Func: fn})) > 0
	})
}

// isToolsCopy reports whether the memory of an access is made anew for each hand-over, and is then
// read only by the built-in tools that receive it. A tool that writes it changes no rule but its own.
func isToolsCopy(s *check.Subject, b *tool.Boundary, a *access) bool {
	object := a.location.Object
	isBesideHandOver := func(ref valueflow.Ref) bool {
		return slices.ContainsFunc([]*program.Value{a.site, b.At}, func(at *program.Value) bool {
			return ref.Value.Func() == at.Func() && ref.Value.Block.Loop() == at.Block.Loop()
		})
	}
	made := valueflow.Stack(valueflow.Ref{Value: object.Site, Frame: s.Pointers.FrameOf(object)})
	if object.Kind != pointsto.Allocated || !slices.ContainsFunc(made, isBesideHandOver) {
		return false
	}
	methods := builtInMethods(s)
	var reads []valueflow.Ref
	for _, in := range ruleInputs(s) {
		reads = append(reads, in.Ref)
	}
	byTool := false
	origins := s.OriginsBy(valueflow.Query{Derive: true, Ascend: true, Visit: func(step *valueflow.Step) bool {
		isGiven := isOutermostArgument(step) || s.Row(step.Value, nil, model.ContextGet) != nil
		if isGiven && methods[valueflow.Outermost(step.Ref).Func().Outermost()] {
			byTool = true
			return false
		}
		return true
	}}, reads...)
	isObject := func(l *pointsto.Location) bool { return l.Object == object }
	return byTool && !slices.ContainsFunc(origins, func(origin *valueflow.Step) bool {
		return origin.Value == object.Site || slices.ContainsFunc(s.PointsTo(origin.Ref), isObject)
	})
}
