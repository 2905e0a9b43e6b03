package aliasing

import (
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/policy"
	"github.com/policylint/policylint/internal/rule/check"
	"github.com/policylint/policylint/internal/rule/finding"
)

// checkFile finds policy that is loaded from a path which the same program lets the tool write.
func checkFile(s *check.Subject) {
	roots := findRoots(s)
	if !slices.ContainsFunc(roots, func(r *root) bool { return r.writable }) {
		return
	}
	walkInputs(s, func(step *valueflow.Step, read policy.Read) bool {
		load := step.Site()
		if s.Row(load, nil, model.Map) != nil {
			return false // that is policy-mapped
		}
		row := s.Row(load, step.Frame, model.ReadFile, model.Open)
		if row == nil {
			return true
		}
		for _, file := range s.Texts(step.With(load.Operand(row.Subject))) {
			if r := nearestRoot(roots, file); r != nil && !isVerified(s, load) {
				var t check.Trace
				t.Add(r.site, "the tool may write under %s", valueflow.Readable(r.dir))
				t.Add(load, "%s is read here", valueflow.Readable(file))
				t.Flow(step)
				t.Enforcement(read, "what was read")
				s.Report(load, finding.Finding{
					Rule:    "policy-file",
					Message: fmt.Sprintf("the rules of %s are loaded from %s, under %s, so the tool can rewrite them for the next load", decider(read), valueflow.Readable(file), r.describe()),
					Trace:   t,
					Remedy:  "Keep the file outside every directory that the tool can write, or check it against a signature or a pinned digest before using it.",
				})
			}
		}
		return false
	})
}

// isVerified reports whether what a call reads goes into a signature check or a digest that some branch depends on.
func isVerified(s *check.Subject, load *program.Value) bool {
	return slices.ContainsFunc(s.Calls(model.Verify, model.Digest), func(call *program.Value) bool {
		return steersBranch(call, map[*program.Value]bool{}) && slices.ContainsFunc(call.Data(s.Row(call, nil, model.Verify, model.Digest)), func(data *program.Value) bool {
			return s.Find(valueflow.Query{Derive: true, Ascend: true}, valueflow.Ref{Value: data}, func(step *valueflow.Step) bool { return step.Site() == load }) != nil
		})
	})
}

func steersBranch(v *program.Value, seen map[*program.Value]bool) bool {
	if seen[v] {
		return false
	}
	seen[v] = true
	return slices.ContainsFunc(v.Users(), func(user *program.Value) bool {
		switch user.Op {
		case ir.If:
			return true
		case ir.Store:
			return steersBranch(user.Args[0], seen)
		case ir.Return:
			return slices.ContainsFunc(user.Func().Callers, func(call *program.Value) bool { return steersBranch(call, seen) })
		}
		return steersBranch(user, seen)
	})
}
