package ledgerorder

import (
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/names"
	"github.com/policylint/policylint/internal/roles/policy"
)

func (r *resumeChecker) mayResume(v *program.Value) bool {
	switch {
	case v.Op == ir.Send:
		return isAllowReply(v)
	case !v.IsCall() || r.Withdraws("resume", v):
		return false
	case r.Declares("resume", v) || r.Row(v, nil, model.Resume, model.Reply, model.Continue) != nil:
		return true
	case r.Row(v, nil, model.WriteFile, model.Write) != nil:
		return r.thaws(valueflow.Ref{Value: v})
	}
	if !isOwnCall(v) || !names.IsResuming(names.Called(v)) {
		return false
	}
	// An object that has only just been made holds no paused tool.
	return !slices.ContainsFunc(v.Callees(), r.holdsRelease) && !r.PassesNewObject(v)
}

// holdsRelease reports whether fn shows how it releases the tool, so that its name is not needed.
func (r *resumeChecker) holdsRelease(fn *program.Func) bool {
	return slices.ContainsFunc(fn.Values, func(v *program.Value) bool { return r.Row(v, nil, model.Reply) != nil })
}

func (r *resumeChecker) resumes(ref valueflow.Ref) bool {
	v := ref.Value
	switch {
	case !r.events.Has(v) || !r.mayResume(v):
		return false
	case r.Row(v, nil, model.Resume) != nil:
		return r.Row(v, ref.Frame, model.Resume) != nil
	case r.Row(v, nil, model.WriteFile, model.Write) != nil:
		return r.thaws(ref)
	}
	return true
}

// thaws reports whether a call writes 0 to a cgroup's freezer.
func (r *resumeChecker) thaws(call valueflow.Ref) bool {
	v := call.Value
	isFreezer := func(path string) bool { return strings.HasSuffix(path, "cgroup.freeze") }
	if !slices.ContainsFunc(v.Func().Pkg.Strings, isFreezer) {
		return false
	}
	row := r.Row(v, call.Frame, model.WriteFile, model.Write)
	return slices.ContainsFunc(r.Texts(call.With(v.Operand(row.Subject))), isFreezer) &&
		slices.ContainsFunc(r.Texts(call.With(v.Data(row)[0])), func(text string) bool { return strings.TrimSpace(text) == "0" })
}

// isAllowReply reports whether a send tells a waiting request that it may go on.
func isAllowReply(send *program.Value) bool {
	value := send.Args[1]
	if !names.IsReplyChannel(send.Args[0].String()) {
		return false
	}
	if value.Op == ir.Load && value.Args[0].Op == ir.Alloc {
		return slices.ContainsFunc(value.Args[0].Users(), func(field *program.Value) bool {
			if field.Op != ir.Field || policy.PolarityOfName(field.Symbol.Base()) != policy.Allows {
				return false
			}
			return slices.ContainsFunc(field.Users(), storesNonZeroConstant)
		})
	}
	if value.Op != ir.Const {
		return false
	}
	isTrue := value.Type.Kind == ir.Bool && !value.IsZero()
	return isTrue || policy.PolarityOfName(value.Name()+" "+value.Text()) == policy.Allows
}

func storesNonZeroConstant(v *program.Value) bool {
	return v.Op == ir.Store && v.Args[1].Op == ir.Const && !v.Args[1].IsZero()
}
