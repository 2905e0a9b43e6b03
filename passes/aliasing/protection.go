package aliasing

import (
	"slices"

	"github.com/policylint/policylint/internal/check"
	"github.com/policylint/policylint/internal/flow"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/paths"
	"github.com/policylint/policylint/internal/program"
)

// protection is the state of a path.
type protection struct {
	made   bool
	seals  int64
	closed bool
}

func (p protection) isExposed() bool { return p.made && p.seals&allSeals != allSeals && !p.closed }

// isProtected reports whether a file is sealed, with the errors checked, or closed before the tool gets it.
func isProtected(s *check.Subject, file *flow.Step, h *handover) bool {
	made := file.Site()
	if h.leaks != nil {
		made = h.site
	}
	acts := func(call *program.Value, row *model.Row) bool {
		subject := flow.Ref{Value: call.Operand(row.Subject)}
		if row.Effect != model.Close {
			return s.Overlap(s.Origins(subject), []*flow.Step{file})
		}
		// A duplicate is closed on its own.
		closes := s.Find(flow.Query{Heap: true, Ascend: true, Visit: func(step *flow.Step) bool { return s.Row(step.Site(), nil, model.Dup) == nil }},
			subject, func(step *flow.Step) bool { return step.Site() == made })
		return h.leaks != nil && closes != nil
	}
	guards := slices.DeleteFunc(s.Calls(model.Seal, model.Close), func(call *program.Value) bool {
		return !acts(call, s.Row(call, nil, model.Seal, model.Close))
	})
	return isGuarded(s, made, guards, h.moments)
}

// isGuarded reports whether, on every path from where something is made, the guards succeed before any of the moments.
// It widens its view caller by caller, until all paths that go on are guarded or there is no caller left.
func isGuarded(s *check.Subject, made *program.Value, guards, moments []*program.Value) bool {
	if len(guards) == 0 {
		return false
	}
	funcs := program.FuncsOf(slices.Concat(guards, moments, []*program.Value{made}))
	relevant, exposed, met := program.Reaching(funcs), false, false
	x := &paths.Explorer[protection]{Graph: s.Graph, Enters: func(fn *program.Func) bool { return relevant[fn] }}
	x.Step = func(ref flow.Ref, at protection) []paths.Outcome[protection] {
		v, after := ref.Value, at
		switch {
		case v == made && paths.CanFail(v):
			return paths.Either(protection{made: true}, protection{})
		case v == made:
			after = protection{made: true}
		case slices.Contains(moments, v):
			met, exposed = true, exposed || at.isExposed()
		case !slices.Contains(guards, v):
			return nil
		case s.Row(v, ref.Frame, model.Close) != nil:
			after.closed = true
		case s.Row(v, ref.Frame, model.Freeze) != nil:
			after.seals = allSeals
			return paths.Either(after, at)
		default:
			seals, _ := s.Constants(s.Flags(ref, s.Row(v, nil, model.Seal)))
			if len(seals) > 0 {
				after.seals |= slices.Min(seals)
			}
			return paths.Either(after, at)
		}
		return paths.Stay(after)
	}

	seen := map[*program.Func]bool{made.Func(): true}
	for queue := []*program.Func{made.Func()}; len(queue) > 0 && !exposed; queue = queue[1:] {
		fn := queue[0]
		open := slices.ContainsFunc(x.Run(fn, protection{}), func(o paths.Outcome[protection]) bool {
			fails := o.Status == paths.NonZero && len(fn.Results) > 0 && fn.Results[len(fn.Results)-1].IsError()
			return o.State.isExposed() && !fails
		})
		if !open {
			continue
		}
		exposed = exposed || len(fn.Callers) == 0 && !met
		for _, call := range fn.Callers {
			if !seen[call.Func()] {
				seen[call.Func()], queue = true, append(queue, call.Func())
			}
		}
	}
	return !exposed
}
