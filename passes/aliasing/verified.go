package aliasing

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/memo"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/rule/check"
)

// A verifier knows which files the program checks against a signature or a digest.
type verifier struct {
	*check.Subject
	found memo.Map[*program.Value, []*valueflow.Step]
}

// isVerified reports whether a signature or a digest of the bytes that a step loads must match before they are used.
func (v *verifier) isVerified(load *valueflow.Step) bool {
	isLoad := func(step *valueflow.Step) bool { return step.Site() == load.Site() && step.Frame.Agrees(load.Frame) }
	holdsBytes := func(arg *program.Value) bool { return slices.ContainsFunc(v.loadsIn(arg), isLoad) }
	return slices.ContainsFunc(v.Calls(model.Verify, model.Digest), func(call *program.Value) bool {
		if !slices.ContainsFunc(call.Data(v.Row(call, nil, model.Verify, model.Digest)), holdsBytes) {
			return false
		}
		g := &gate{Subject: v.Subject, load: load, seen: map[*program.Value]bool{}}
		return g.isGatedBy(call, true)
	})
}

// stepsToBytes bounds the search from a digest back to the read of its bytes, which lies near.
const stepsToBytes = 3000

// loadsIn returns the loads whose bytes a value may hold. A part that was parsed out of them does not count.
func (v *verifier) loadsIn(checked *program.Value) []*valueflow.Step {
	return v.found.Get(checked, func() (loads []*valueflow.Step) {
		v.Slice(valueflow.Query{Derive: true, Ascend: true, Limit: stepsToBytes, Visit: func(step *valueflow.Step) bool {
			if v.Row(step.Site(), nil, model.ReadFile, model.Open) != nil {
				loads = append(loads, step)
				return false
			}
			if step.IsFailure() || v.Row(step.Site(), nil, model.Decode, model.Encode) != nil {
				return false
			}
			return !step.Value.Type.IsBasic() || step.Value.Type.Kind == ir.String || step.IsOutput()
		}}, valueflow.Ref{Value: checked})
		return loads
	})
}

// A gate follows a digest, or the outcome of a signature check, to the branches that it steers.
type gate struct {
	*check.Subject
	load *valueflow.Step
	seen map[*program.Value]bool
}

// isGatedBy reports whether a mismatch keeps the bytes from being used. If v is a boolean, matches is its value for a match.
func (g *gate) isGatedBy(v *program.Value, matches bool) bool {
	if g.seen[v] {
		return false
	}
	g.seen[v] = true
	return slices.ContainsFunc(v.Users(), func(user *program.Value) bool {
		switch user.Op {
		case ir.If:
			return g.refuses(program.Edge{From: user.Block, True: !matches})
		case ir.Not:
			return g.isGatedBy(user, !matches)
		case ir.Binary:
			return g.isGatedBy(user, isTrueOnMatch(user))
		case ir.Store:
			return g.isGatedBy(g.PlaceOf(user.Args[0]).Root, matches)
		case ir.Return:
			return g.isGatedByResult(user.Func(), matches)
		}
		return g.isGatedBy(user, matches)
	})
}

func (g *gate) isGatedByResult(fn *program.Func, matches bool) bool {
	return slices.ContainsFunc(fn.Callers, func(call *program.Value) bool { return g.isGatedBy(call, matches) })
}

// isTrueOnMatch reports whether a comparison of two digests, of an error with nil, or of the result of a constant-time compare, holds for a match.
func isTrueOnMatch(comparison *program.Value) bool {
	right := comparison.Args[1]
	if right.Type.Kind == ir.Int && right.IsZero() {
		return comparison.Text() != "=="
	}
	return comparison.Text() != "!="
}

// refuses reports whether the bytes are used only if the edge of a mismatch is not taken.
func (g *gate) refuses(mismatch program.Edge) bool {
	fn := mismatch.From.Func
	for _, step := range g.load.Chain() {
		use := step.Reader()
		if use == nil || use.Func() != fn {
			continue
		}
		if mismatch.Other().Leads(use.Block) && !mismatch.Leads(use.Block) {
			return true
		}
	}
	// Otherwise the function must exit, or fail in a way that its callers heed.
	returns := slices.DeleteFunc(slices.Clone(fn.Returns), func(ret *program.Value) bool { return !mismatch.Leads(ret.Block) })
	if len(returns) == 0 {
		return !mismatch.Leads(mismatch.Other().To())
	}
	if slices.ContainsFunc(returns, func(ret *program.Value) bool { return !isFailure(ret) }) {
		return false
	}
	return len(fn.Callers) == 0 || g.isGatedByResult(fn, true)
}

// isFailure reports whether a return gives an error other than nil, or false.
func isFailure(ret *program.Value) bool {
	if len(ret.Args) == 0 {
		return false
	}
	last := ret.Args[len(ret.Args)-1]
	if last.Type.IsError() {
		return !last.IsZero()
	}
	return last.Type.Kind == ir.Bool && last.IsZero()
}
