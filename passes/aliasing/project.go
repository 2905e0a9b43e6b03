package aliasing

import (
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/policy"
	"github.com/policylint/policylint/internal/rule/check"
)

// mayMergeProject reports whether the program runs a tool, for which a project may have settings.
func mayMergeProject(s *check.Subject) bool {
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
	i := slices.IndexFunc(all, func(user load) bool { return valueflow.IsInHome(user.file) && user.Step == l.Step })
	if i >= 0 && !l.readsBesideUser(s) {
		return nil
	}
	if i < 0 {
		i = slices.IndexFunc(all, func(user load) bool { return valueflow.IsInHome(user.file) && l.isMergedWith(user) })
	}
	if i < 0 {
		return nil
	}
	if !l.mayPrecedeTool(s) && !l.isInSameRun(s.Calls(model.Dispatch)...) {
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

// isMergedWith reports whether the same rules also come from another call.
func (l load) isMergedWith(other load) bool {
	return l.read.Ref == other.read.Ref && valueflow.SiteOf(l.Ref) != valueflow.SiteOf(other.Ref)
}

// onlyNarrows reports whether a file's entries are appended to those that another file denies.
func (l load) onlyNarrows(s *check.Subject, all []load) bool {
	if !denies(s, l.read) || !slices.ContainsFunc(all, l.isMergedWith) {
		return false
	}
	return l.Passes(func(step *valueflow.Step) bool {
		reader := step.Reader()
		if reader == nil || !isAppend(reader) {
			return false
		}
		return reader.Args[1] == step.Value && s.PlaceOf(reader.Args[0]).Path != nil
	})
}

// denies reports whether a read is of a list of what is denied.
func denies(s *check.Subject, read policy.Read) bool {
	if read.Decision == nil {
		return false
	}
	last := s.PlaceOf(read.Value).Path.LastField()
	if last == nil {
		return false
	}
	cell := s.Policy.Cell(last.Head)
	return cell != nil && cell.Polarity == policy.Denies && !cell.Switch && !cell.Mixed
}

// isNarrowed reports whether the value at a step is stored only where it is a mode that denies, or is in another list already.
func isNarrowed(s *check.Subject, step *valueflow.Step) bool {
	if step.Write == nil || step.Write.At.Op != ir.Store && step.Write.At.Op != ir.Update {
		return false
	}
	block := step.Write.At.Block
	return slices.ContainsFunc(block.AllControls(), func(edge program.Edge) bool {
		return edge.Guards(block) && admitsOnlyNarrower(s, edge, step.Value)
	})
}

func admitsOnlyNarrower(s *check.Subject, edge program.Edge, v *program.Value) bool {
	condition := edge.From.Condition()
	if condition.Op == ir.Binary {
		mode := condition.Args[1]
		if !meansEqual(edge) || mode.Op != ir.Const {
			return false
		}
		return isSameRead(s, condition.Args[0], v) && policy.PolarityOfName(mode.Name()+" "+mode.Text()) == policy.Denies
	}
	row := s.Row(condition, nil, model.Search)
	if row == nil || !edge.True || !isSameRead(s, condition.Operand(row.Key), v) {
		return false
	}
	// A list of constants only says what is well formed.
	_, isLiteral := s.Elements(condition.Operand(row.Subject).Plain())
	return !isLiteral
}

// meansEqual reports whether an edge is taken only if the operands of its comparison are equal.
func meansEqual(edge program.Edge) bool {
	if edge.True {
		return edge.From.Condition().Text() == "=="
	}
	return edge.From.Condition().Text() == "!="
}

// isSameRead reports whether two values are the same, or are read from the same place.
func isSameRead(s *check.Subject, a, b *program.Value) bool {
	return a.Plain() == b.Plain() || s.PlaceOf(a) == s.PlaceOf(b)
}

// isTrusted reports whether someone is shown the bytes that a step loads, and must agree before they are used.
func isTrusted(s *check.Subject, load *valueflow.Step) bool {
	isLoad := func(step *valueflow.Step) bool { return step.Site() == load.Site() }
	isContent := func(arg valueflow.Ref) bool {
		return s.Find(valueflow.Query{Derive: true, Visit: func(step *valueflow.Step) bool { return !step.IsFailure() }}, arg, isLoad) != nil
	}
	seen := map[*program.Func]bool{}
	for _, step := range load.Chain() {
		fn := step.Value.Func()
		if seen[fn] {
			continue
		}
		seen[fn] = true
		for _, call := range fn.Values {
			if !asksForYesOrNo(call) {
				continue
			}
			g := &gate{Subject: s, load: load, seen: map[*program.Value]bool{}}
			if !g.isGatedBy(call.Result(0), true) || !isAnswer(s, step.With(call.Result(0))) {
				continue
			}
			if slices.ContainsFunc(step.WithEach(call.Arguments()), isContent) {
				return true
			}
		}
	}
	return false
}

// asksForYesOrNo reports whether a call to the program's own code yields a boolean first.
func asksForYesOrNo(call *program.Value) bool {
	if !call.IsCall() || call.Op == ir.Call && call.IsOpaque() {
		return false
	}
	answer := call.Result(0)
	return answer != nil && answer.Type.Kind == ir.Bool
}
