package aliasing

import (
	"go/token"
	"slices"

	"github.com/policylint/policylint/internal/analysis/memo"
	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/rule/check"
)

// A surface knows what the runtime's functions and contexts yield to code in another package.
type surface struct {
	*check.Subject
	origins  memo.Map[valueflow.Ref, []*valueflow.Step]
	visible  memo.Map[*program.Value, bool] // by the call that puts a value in a context
	contexts *valueflow.Labels
}

func newSurface(s *check.Subject) *surface {
	sf := &surface{Subject: s}
	isContext := func(step *valueflow.Step) bool { return step.Path != nil || !step.Value.Type.IsBasic() }
	sf.contexts = s.NewLabels(valueflow.Query{Heap: true, Visit: isContext}, func(step *valueflow.Step) valueflow.Label {
		if step.Path == nil && sf.isVisiblePut(step.Value) {
			return 1
		}
		return 0
	})
	return sf
}

// referents returns what a reference within a function refers to, when the tool makes the call.
// What the tool itself passes in is left out.
func (s *surface) referents(ref valueflow.Ref, call *access) pointsto.Set {
	var sets []pointsto.Set
	for _, origin := range s.origins.Get(ref, func() []*valueflow.Step { return s.OriginsBy(valueflow.Query{}, ref) }) {
		v := origin.Value
		switch isParam := v.Op == ir.Param && v.Func() == call.fn; {
		case isParam && !v.IsReceiver():
		case isParam && call.location != nil:
			sets = append(sets, s.Follow(pointsto.Set{call.location}, origin.Path))
		default:
			sets = append(sets, s.PointsTo(ref))
		}
	}
	return pointsto.Union(sets...)
}

// A contextValue is a value that is put in a context.
type contextValue struct {
	value, site *program.Value
	supplier    *program.Value // the call of the function around site, if it passes the value
}

// valuesIn returns the values that another package can look up in a context.
func (s *surface) valuesIn(context valueflow.Ref) (values []contextValue) {
	if !slices.ContainsFunc(s.Calls(model.ContextPut), s.isVisiblePut) {
		return nil
	}
	s.contexts.Slice(context, 1, func(step *valueflow.Step, _ valueflow.Label) bool {
		put := step.Value
		// A helper that only wraps its argument holds what this caller passes.
		held := valueflow.Ref{Value: put.Data(put.Symbol.Row(model.ContextPut))[0], Frame: step.Frame}
		found := contextValue{value: held.Value, site: put}
		if arg := s.Argument(held); arg.Frame != step.Frame && step.Frame != nil {
			found.value, found.supplier = arg.Value, step.Frame.Call
		}
		if !slices.Contains(values, found) {
			values = append(values, found)
		}
		return true
	})
	return values
}

// isVisiblePut reports whether v puts a value in a context under a key that another package can name, or has a getter for.
func (s *surface) isVisiblePut(v *program.Value) bool {
	row := s.Row(v, nil, model.ContextPut)
	if row == nil {
		return false
	}
	return s.visible.Get(v, func() bool {
		key := v.Operand(row.Key)
		return isPublicKey(key) || slices.ContainsFunc(s.Calls(model.ContextGet), func(get *program.Value) bool {
			return program.SameKey(key, get.Arguments()[0]) && s.isReturnedByExported(get, map[*program.Value]bool{})
		})
	})
}

func isPublicKey(key *program.Value) bool {
	plain := key.Plain()
	if plain.Type.Name() == "" && plain.Op == ir.Const {
		return true
	}
	if token.IsExported(plain.Type.Name()) || token.IsExported(plain.Name()) {
		return true
	}
	return len(key.Args) > 0 && key.Args[0].IsGlobalLoad() && token.IsExported(key.Args[0].Args[0].Symbol.Name)
}

// isReturnedByExported reports whether an exported function returns what a call yields, through any number of helpers.
func (s *surface) isReturnedByExported(call *program.Value, seen map[*program.Value]bool) bool {
	fn := call.Func()
	if seen[call] || !s.returns(fn, call) {
		return false
	}
	seen[call] = true
	if token.IsExported(fn.Name()) {
		return true
	}
	return slices.ContainsFunc(fn.Callers, func(outer *program.Value) bool { return s.isReturnedByExported(outer, seen) })
}

// returns reports whether fn returns the result of one of its own calls, or a part of it that is no scalar.
func (s *surface) returns(fn *program.Func, call *program.Value) bool {
	isCall := func(step *valueflow.Step) bool { return step.Site() == call }
	for _, ret := range fn.Returns {
		for _, result := range ret.Args {
			if !result.Type.IsBasic() && s.Find(valueflow.Query{}, valueflow.Ref{Value: result}, isCall) != nil {
				return true
			}
		}
	}
	return false
}
