package roles

import (
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/names"
	"github.com/policylint/policylint/internal/roles/policy"
	"github.com/policylint/policylint/internal/roles/words"
)

// FilterMap reports whether a BPF map holds policy, by its name or by the program attached with it.
func (r *Roles) FilterMap(handle valueflow.Ref) (name string, sense policy.Polarity, ok bool) {
	var names []string
	declared := false
	r.Slice(valueflow.Query{Heap: true, Ascend: true, Visit: func(s *valueflow.Step) bool {
		v := s.Value
		isMap := v.Type.Deref() == handle.Value.Type.Deref() || v.Type.Kind == ir.Tuple || v.Op == ir.Field && v.Type.Kind == ir.Pointer
		switch {
		case !isMap && s.Path.LastField() == nil && v.Op != ir.Index:
		case v.Op == ir.Index && v.Type.Deref().Kind != ir.Int && s.Path == nil:
			names = append(names, r.Texts(s.Arg(1))...)
		case v.Op == ir.Field && s.Path == nil:
			names = append(names, v.Symbol.Base()+" "+v.Symbol.Tag)
			declared = declared || r.declared.Gives("policy", v.Symbol)
		case v.Op == ir.Call && v.IsOpaque() && len(v.Args) > 0 && v.Args[0].Type.Kind == ir.String:
			names = append(names, r.Texts(s.Arg(0))...)
		}
		if s.Path == nil && s.Value.Name() != "" {
			names = append(names, s.Value.Name())
		}
		return true
	}}, handle)
	name = handle.Value.String()
	for _, candidate := range names {
		if sense = policy.PolarityOfName(candidate); sense != policy.Unknown && !counting.Ends(strings.Fields(candidate)[0]) {
			return valueflow.Readable(strings.Fields(candidate)[0]), sense, true
		}
	}
	if declared || words.Rules.In(names...) && !counting.In(names...) {
		return name, policy.Unknown, true
	}
	if counting.In(names...) || r.Count(model.Attach) == 0 {
		return name, policy.Unknown, false
	}
	// The program speaks for a map only where there are few; a large filter also keeps books.
	isOneOfFew := r.Count(model.MapPut) <= 2
	return name, policy.Unknown, words.Destination.In(names...) || networks.In(names...) || isOneOfFew && r.attachesFilter()
}

// counting names a map that keeps books and filters nothing.
var counting = words.Of("stat statistic counter count metric event byte packet telemetry histogram trace log config")

var networks = words.Of("net network subnet")

// attachesFilter reports whether the program attaches a BPF program that is named for filtering.
func (r *Roles) attachesFilter() bool {
	return slices.ContainsFunc(r.Calls(model.Attach), func(call *program.Value) bool {
		return len(call.Args) > 0 && r.Find(valueflow.Query{Derive: true, Keys: true}, valueflow.Ref{Value: call.Args[0]}, func(s *valueflow.Step) bool {
			names := append(names.Of(s), s.Value.Text())
			return (s.Value.Op == ir.Const || s.Value.Op == ir.Field) && (words.Rules.In(names...) || words.Denying.In(names...) || words.Allowing.In(names...))
		}) != nil
	})
}

// isRefilled reports whether a map is only emptied in a loop to be filled again by the same function.
func (r *Roles) isRefilled(remove *program.Value) bool {
	return remove.Block.Loop() != nil && slices.ContainsFunc(r.Calls(model.MapPut), func(put *program.Value) bool {
		return put.Func() == remove.Func() && remove.Precedes(put)
	})
}
