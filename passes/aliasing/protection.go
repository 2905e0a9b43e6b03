package aliasing

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/typestate"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/rule/check"
)

// protection is the state of a path.
type protection struct {
	made   bool
	seals  int64
	closed bool
}

func (p protection) isExposed() bool { return p.made && p.seals&allSeals != allSeals && !p.closed }

// guards are the calls that may protect a file.
type guards struct {
	seals  map[*program.Value][]sealing        // by the origin of the file
	closes map[*program.Value][]*program.Value // by the call that makes the descriptor
}

// A sealing is a call that seals a file, and the call stack in which that file is made.
type sealing struct {
	call *program.Value
	made *program.Frame
}

func findGuards(s *check.Subject) *guards {
	g := &guards{map[*program.Value][]sealing{}, map[*program.Value][]*program.Value{}}
	for _, call := range s.Calls(model.Seal, model.Close) {
		row := s.Row(call, nil, model.Seal, model.Close)
		subject := valueflow.Ref{Value: call.Operand(row.Subject)}
		if row.Effect == model.Seal {
			for _, file := range s.Origins(subject) {
				g.seals[file.Value] = append(g.seals[file.Value], sealing{call, file.Frame})
			}
			continue
		}
		s.Slice(valueflow.Query{Heap: true, Ascend: true, Visit: func(step *valueflow.Step) bool {
			made := s.Row(step.Site(), nil, model.Open, model.Memfd, model.Dup)
			if made != nil {
				g.closes[step.Site()] = append(g.closes[step.Site()], call)
			}
			return made == nil || made.Effect != model.Dup // a duplicate is closed on its own
		}}, subject)
	}
	return g
}

// isProtected reports whether a file is sealed, with the errors checked, or closed before the tool gets it.
func (e *exposures) isProtected(file *valueflow.Step, h *handover) bool {
	made := file.Site()
	var calls []*program.Value
	for _, seal := range e.guards().seals[file.Value] {
		if seal.made.Agrees(file.Frame) {
			calls = append(calls, seal.call)
		}
	}
	if h.leaks != nil {
		made, calls = h.site, append(calls, e.guards().closes[h.site]...)
	}
	return isGuarded(e.Subject, made, calls, h.moments)
}

// isGuarded reports whether, on every path from where something is made, the guards succeed before any of the moments.
// It widens its view caller by caller, until all paths that go on are guarded or there is no caller left.
func isGuarded(s *check.Subject, made *program.Value, guards []*program.Value, moments *program.Sites) bool {
	if len(guards) == 0 {
		return false
	}
	events := program.NewSites(append(slices.Clip(guards), made)...)
	exposed, met := false, false
	enters := func(fn *program.Func) bool { return events.ReachedBy(fn) || moments.ReachedBy(fn) }
	x := &typestate.Explorer[protection]{Graph: s.Graph, Enters: enters}
	x.Step = func(ref valueflow.Ref, at protection) []typestate.Outcome[protection] {
		v, after := ref.Value, at
		switch {
		case v == made && typestate.CanFail(v):
			return typestate.Either(protection{made: true}, protection{})
		case v == made:
			after = protection{made: true}
		case moments.Has(v):
			met, exposed = true, exposed || at.isExposed()
		case !events.Has(v):
			return nil
		case s.Row(v, ref.Frame, model.Close) != nil:
			after.closed = true
		case s.Row(v, ref.Frame, model.Freeze) != nil:
			after.seals = allSeals
			return typestate.Either(after, at)
		default:
			seals, _ := s.Constants(s.Flags(ref, s.Row(v, nil, model.Seal)))
			if len(seals) > 0 {
				after.seals |= slices.Min(seals)
			}
			return typestate.Either(after, at)
		}
		return typestate.Stay(after)
	}

	seen := map[*program.Func]bool{made.Func(): true}
	for queue := []*program.Func{made.Func()}; len(queue) > 0 && !exposed; queue = queue[1:] {
		fn := queue[0]
		open := slices.ContainsFunc(x.Run(fn, protection{}), func(o typestate.Outcome[protection]) bool {
			fails := o.Status == typestate.NonZero && fn.ReturnsError()
			return o.State.isExposed() && !fails
		})
		if !open {
			continue
		}
		if len(fn.Callers) == 0 && !met {
			exposed = true
		}
		for _, call := range fn.Callers {
			if !seen[call.Func()] {
				seen[call.Func()], queue = true, append(queue, call.Func())
			}
		}
	}
	return !exposed
}
