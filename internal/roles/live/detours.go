package live

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
)

// An entry point may reach one instruction in hundreds of ways, as through the hooks of a database.
// Of like ways that are longer than longWay calls, only the maxDetours shortest are judged.
const longWay, maxDetours = 6, 2

// IsLongWay reports whether a site lies more than longWay calls below its entry point.
func IsLongWay(site valueflow.Ref) bool { return site.Frame != nil && site.Frame.Depth > longWay }

// WithoutDetours returns the sites that are judged, in their order. Those are alike for which class gives the same.
func WithoutDetours[K comparable](sites []valueflow.Ref, class func(valueflow.Ref) K) []valueflow.Ref {
	long := slices.DeleteFunc(slices.Clone(sites), func(site valueflow.Ref) bool { return !IsLongWay(site) })
	slices.SortStableFunc(long, func(a, b valueflow.Ref) int { return a.Frame.Depth - b.Frame.Depth })
	ways, dropped := map[K]int{}, map[valueflow.Ref]bool{}
	for _, site := range long {
		ways[class(site)]++
		dropped[site] = ways[class(site)] > maxDetours
	}
	return slices.DeleteFunc(sites, func(site valueflow.Ref) bool { return dropped[site] })
}

// IsUnlikely reports whether a call stack is long, and its dynamic calls have several other targets between them.
// Each such call may be resolved wrongly for this stack, so the whole is assumed to be infeasible.
func IsUnlikely(f *program.Frame) bool {
	depth, choices := 0, 0
	for ; f != nil; f = f.Caller {
		if depth++; f.Call.Op != ir.Call {
			choices += max(len(f.Call.Callees())-1, 0)
		}
	}
	return depth > longWay && choices >= program.FewTypes
}

// A way is what tells call stacks apart: their context or, for long ones, their first two calls and their last.
type way struct {
	context program.Context
	call    *program.Value
	callee  *program.Func
}

func wayOf(f *program.Frame) way {
	if f.Depth <= longWay {
		return way{context: f.Context()}
	}
	start := f
	for start.Depth > 2 {
		start = start.Caller
	}
	return way{start.Context(), f.Call, f.Callee}
}
