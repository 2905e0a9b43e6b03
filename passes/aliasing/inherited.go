package aliasing

import (
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/policy"
	"github.com/policylint/policylint/internal/rule/check"
	"github.com/policylint/policylint/internal/rule/finding"
)

// checkInherited finds a descriptor, given to a tool, through which it can change what enforcement reads.
func checkInherited(s *check.Subject) {
	handovers := findHandovers(s)
	handovers = slices.DeleteFunc(handovers, func(h *handover) bool {
		return checkBPFMap(s, h) || !slices.ContainsFunc(h.origins, func(o *valueflow.Step) bool { return isWritable(s, o) })
	})
	if len(handovers) == 0 {
		return
	}
	exposed := newExposures(s, handovers)
	walkInputs(s, ruleInputs(s), func(step *valueflow.Step, read policy.Read) bool {
		if s.Row(step.Site(), nil, model.Map) != nil {
			return false // that is policy-mapped
		}
		if row := s.Row(step.Site(), step.Frame, model.ReadFile, model.Open); row != nil && isRepeated(s, step) {
			for _, path := range s.Files(step.Ref, row) {
				if h, file := exposed.ofPath(path); h != nil {
					reportInherited(s, h, file, step, read)
				}
			}
		}
		if step.Via == valueflow.Computed && mayBeFile(s, step) && isRepeated(s, step.From) {
			for _, file := range s.Origins(step.Ref) {
				if h := exposed.ofFile(file); h != nil {
					reportInherited(s, h, file, step.From, read)
				}
			}
		}
		return s.Row(step.Site(), nil, model.ReadFile, model.Open) == nil
	})
}

// mayBeFile reports whether the operand of a computation may be a descriptor, an open file or a reader of one.
func mayBeFile(s *check.Subject, operand *valueflow.Step) bool {
	if operand.Value.Type.Kind == ir.Int {
		return s.Row(operand.From.Site(), nil, model.ReadAt, model.Next) != nil
	}
	switch t := operand.Value.Type; t.Kind {
	case ir.Pointer, ir.Interface:
		return t.IsLibrary()
	}
	return false
}

func reportInherited(s *check.Subject, h *handover, file, reread *valueflow.Step, read policy.Read) {
	f := finding.Finding{
		Rule:       "policy-inherited",
		Message:    fmt.Sprintf("the tool gets %s %s, and can write the rules that %s reads from it", file.Value, h.how, decider(read)),
		Confidence: evidence.Confidence(read.Level(), h.level),
		Remedy:     "Give the tool a copy through a pipe. A read-only descriptor is enough only if the tool may not write the file, since it can reopen it through /proc/self/fd.",
	}
	var t check.Trace
	if s.Row(file.Site(), nil, model.Memfd) != nil {
		t.Add(file.Value, "the memfd is made here, and is not fully sealed in time")
		f.Remedy = "Make the memfd with MFD_ALLOW_SEALING. Before it is mapped shared or the tool gets it, add F_SEAL_WRITE, F_SEAL_SHRINK and F_SEAL_GROW with unix.FcntlInt and check the error; or give the tool a copy through a pipe."
	} else {
		t.Add(file.Value, "the file is opened for writing here")
	}
	if h.leaks != nil {
		f.Remedy = "Make the descriptor close-on-exec: add O_CLOEXEC or MFD_CLOEXEC, or duplicate it with F_DUPFD_CLOEXEC."
		f.Fix = closeOnExecFix(h)
		t.Add(h.moments.All[0], "the tool starts here, with every descriptor that is not close-on-exec")
	} else {
		t.Add(h.site, "the tool gets its descriptor %s", h.how)
	}
	t.Add(reread.Value, "the rules are read from it again here")
	t.Enforcement(read, "what was read")
	f.Trace = t
	s.Report(h.site, f)
}

func closeOnExecFix(h *handover) *finding.Fix {
	if h.leaks.Flags.Kind != model.Argument || h.leaks.Effect == model.Dup || h.leaks.FlagsField != "" {
		return nil
	}
	fix := &finding.Fix{Kind: finding.AddFlag, At: h.site.Pos(), Operand: h.leaks.Flags.Index, Flag: "O_CLOEXEC"}
	if h.leaks.Effect == model.Memfd {
		fix.Flag = "MFD_CLOEXEC"
	}
	return fix
}

// checkBPFMap reports the hand-over of a map that filters and is not frozen, and whether h is one.
func checkBPFMap(s *check.Subject, h *handover) bool {
	for _, origin := range h.origins {
		for _, step := range origin.Chain() {
			if step.Path != nil || !step.Value.Type.In(model.BPFMap) {
				continue
			}
			if step.From == nil || !step.From.Site().IsCall() {
				continue // the map itself is no descriptor
			}
			name, _, filters := s.Installer.FilterMap(step.Ref)
			if !filters || isFrozen(s, name, h) {
				return true
			}
			var trace check.Trace
			trace.Add(step.Value, "%s holds the rules of a kernel filter", name)
			trace.Flow(step)
			trace.Add(h.site, "the tool gets its descriptor %s", h.how)
			s.Report(h.site, finding.Finding{
				Rule:    "policy-inherited",
				Message: fmt.Sprintf("the tool gets the BPF map %s %s, and can add to it because it is not frozen", name, h.how),
				Trace:   trace,
				Remedy:  "Call Freeze on the map and check the error before the tool gets it, or give the tool a copy of the entries.",
			})
			return true
		}
	}
	return false
}

func isFrozen(s *check.Subject, name string, h *handover) bool {
	freezes := slices.DeleteFunc(s.Calls(model.Freeze), func(call *program.Value) bool {
		frozen, _, _ := s.Installer.FilterMap(valueflow.Ref{Value: call.Args[0]})
		return frozen != name
	})
	// The map exists from the start of the function that freezes it.
	return slices.ContainsFunc(freezes, func(freeze *program.Value) bool {
		first := slices.IndexFunc(freeze.Func().Values, func(v *program.Value) bool {
			if v.IsCall() {
				return !slices.Contains(freezes, v)
			}
			return v.Op == ir.Field
		})
		return first >= 0 && isGuarded(s, freeze.Func().Values[first], freezes, h.moments)
	})
}
