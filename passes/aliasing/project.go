package aliasing

import (
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/rule/check"
)

// runsTools reports whether the program starts a child or a guest as a tool, or has a built-in one.
func runsTools(s *check.Subject) bool {
	return len(s.Children)+len(s.GuestCalls)+len(s.BuiltIn) > 0
}

// checkoutOf returns the project that a file comes with, or nil. That is so of a file in the working
// directory or its repository which is read beside the user's own settings, whatever the tool may write.
func checkoutOf(s *check.Subject, l load, all []load) *mount {
	if !isSpecific(l.file) {
		return nil
	}
	project, _, _ := strings.Cut(absolute(l.file), "/")
	if project != valueflow.WorkingDirectory && project != valueflow.RepositoryRoot {
		return nil
	}
	// One call with both paths reads only one of them, unless it goes through a list or tries the project first.
	i := slices.IndexFunc(all, l.isSameCallInHome)
	if i >= 0 && !l.readsBesideUser(s) {
		return nil
	}
	if i < 0 {
		i = slices.IndexFunc(all, func(user load) bool { return valueflow.IsInHome(user.file) && l.isMergedWith(user) })
	}
	if i < 0 {
		return nil
	}
	if !l.mayPrecedeTool(s) && !l.isFollowedBy(s.Calls(model.Dispatch)...) {
		return nil // no tool is started or served with these rules
	}
	return &mount{source: project, isCheckout: true, site: all[i].Site(), how: "the project in", level: evidence.Certain}
}

// readsBesideUser reports whether a load takes its path from a list that holds one of the user's,
// and either has its own file first or is in a loop that only a failure ends early.
func (l load) readsBesideUser(s *check.Subject) bool {
	row := s.Row(l.Site(), l.Frame, model.ReadFile, model.Open)
	if row == nil {
		return false
	}
	return s.Find(valueflow.Query{Derive: true, Ascend: true}, l.With(l.Site().Operand(row.Subject)), func(step *valueflow.Step) bool {
		v := step.Value
		if v.Op != ir.Index || step.Path != nil || !v.Args[1].IsCounter() {
			return false
		}
		isFirst := func(list []*program.Value) bool {
			return len(list) > 1 && slices.Contains(s.Texts(step.With(list[0])), l.file)
		}
		if !runsToEnd(v.Block.Loop()) && !slices.ContainsFunc(s.Sequences(v.Args[0]), isFirst) {
			return false
		}
		return slices.ContainsFunc(s.Texts(step.Ref), valueflow.IsInHome)
	}) != nil
}

func runsToEnd(loop *program.Loop) bool {
	if loop == nil {
		return false
	}
	succeeds := func(next *program.Block) bool {
		return !loop.Contains(next) && slices.ContainsFunc(next.Func.Returns, func(ret *program.Value) bool {
			return next.Reaches(ret.Block) && !ret.Block.ReturnsFailure()
		})
	}
	return !slices.ContainsFunc(loop.Blocks, func(b *program.Block) bool { return b != loop.Header && slices.ContainsFunc(b.Succs, succeeds) })
}

// isSameCallInHome reports whether another load is the same call, for a file in the user's home.
func (l load) isSameCallInHome(other load) bool {
	return other.Step == l.Step && valueflow.IsInHome(other.file)
}

// isMergedWith reports whether the same rules also come from another call.
func (l load) isMergedWith(other load) bool {
	return l.read.Ref == other.read.Ref && valueflow.SiteOf(l.Ref) != valueflow.SiteOf(other.Ref)
}
