package ledgerorder

import (
	"fmt"
	"slices"
	"sync"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/rule/check"
	"github.com/policylint/policylint/internal/rule/finding"
)

// tsyncESRCH is SECCOMP_FILTER_FLAG_TSYNC_ESRCH, which turns a failed sync into an errno.
const tsyncESRCH = 0x10

// checkPartialInstall finds a seccomp or Landlock filter that may leave threads unfiltered.
func checkPartialInstall(s *check.Subject) {
	checkInjected(s)
	events := sync.OnceValue(func() *program.Sites { return threadEvents(s) })
	for _, call := range s.Calls(model.RestrictThread) {
		row := s.Row(call, nil, model.RestrictThread)
		flags := s.Flags(valueflow.Ref{Value: call}, row)
		_, known := s.Constants(flags)
		switch synced := row.Mask != 0 && s.MayHaveBits(flags, row.Mask); {
		case isInForkedChild(s, call):
		case !synced:
			if row.Mask == 0 || known {
				checkPinned(s, call, events())
			}
		case row.Yields.Kind == model.Result && !s.MayHaveBits(flags, tsyncESRCH) && !isUsed(call.Result(0)):
			reportPartial(s, call, nil, "the first result of %s is dropped; when a thread cannot be synced it holds that thread's id, errno is 0 and no filter is installed",
				"Treat a first result other than 0 as a failure, or add SECCOMP_FILTER_FLAG_TSYNC_ESRCH to the flags.")
		case s.Strict && flags.Path != nil:
			reportPartial(s, call, nil, "%s returns nil, with no filter installed, when a thread cannot be synced",
				"Install the filter with a call that reports a failed sync, or check afterwards that it is in force.")
		}
	}
}

// isInForkedChild reports whether a raw execve follows in the same function. Only the child of a raw fork,
// which has one thread and cannot use the runtime, is written that way.
func isInForkedChild(s *check.Subject, install *program.Value) bool {
	return slices.ContainsFunc(install.Func().Values, func(v *program.Value) bool {
		exec := s.Row(v, nil, model.Exec)
		return exec != nil && len(exec.When) > 0 && install.Precedes(v)
	})
}

func reportPartial(s *check.Subject, call *program.Value, t check.Trace, format, remedy string) {
	if t == nil {
		t.Add(call, "the filter is installed here")
	}
	s.Report(call, finding.Finding{Rule: "partial-install", Message: fmt.Sprintf(format, call.CalleeName()), Trace: t, Remedy: remedy})
}
