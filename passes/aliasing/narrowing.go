package aliasing

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/policy"
	"github.com/policylint/policylint/internal/rule/check"
)

// onlyNarrows reports whether a file's entries are appended to those that another file denies.
func (l load) onlyNarrows(s *check.Subject, all []load) bool {
	if !denies(s, l.read) || !slices.ContainsFunc(all, l.isMergedWith) {
		return false
	}
	return l.Passes(func(step *valueflow.Step) bool {
		reader := step.Reader()
		if reader == nil || !reader.IsAppend() {
			return false
		}
		return reader.Args[1] == step.Value && s.PlaceOf(reader.Args[0]).Path != nil
	})
}

// isVetted reports whether what a load gives is merged into other settings only if it passes a test against those.
// The test is assumed to refuse what would widen them, but that is not shown:
//
//	if err := onlyTightens(project, user); err != nil { return err }
//	merge(user, project)
func (l load) isVetted(s *check.Subject) bool {
	return l.Passes(func(step *valueflow.Step) bool {
		merge := step.Reader()
		if merge == nil || merge.Op != ir.Call {
			return false
		}
		return slices.ContainsFunc(merge.Func().Values, func(test *program.Value) bool {
			if test == merge || !takeSamePair(s, test, merge) {
				return false
			}
			return steersToFailure(test, merge)
		})
	})
}

// takeSamePair reports whether two calls share two arguments that are objects of one of the program's struct types.
func takeSamePair(s *check.Subject, a, b *program.Value) bool {
	if a.Op != ir.Call {
		return false
	}
	shared := map[*program.Type]int{}
	for _, arg := range a.Args {
		t, root := arg.Type.Deref(), s.PlaceOf(arg).Root
		if t.Kind != ir.Struct || t.IsLibrary() {
			continue
		}
		if slices.ContainsFunc(b.Args, func(other *program.Value) bool { return s.PlaceOf(other).Root == root }) {
			shared[t]++
		}
		if shared[t] == 2 {
			return true
		}
	}
	return false
}

// steersToFailure reports whether the result of a test chooses between a later call and returning an error.
func steersToFailure(test, call *program.Value) bool {
	return slices.ContainsFunc(call.Block.AllControls(), func(e program.Edge) bool {
		return e.From == test.Block && e.Other().To().ReturnsFailure()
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
	if cell == nil || cell.Switch || cell.Mixed {
		return false
	}
	return cell.Polarity == policy.Denies
}

// isNarrowed reports whether the value at a step is stored only where it is a mode that denies, or is in another list already.
func isNarrowed(s *check.Subject, step *valueflow.Step) bool {
	if step.Write == nil {
		return false
	}
	if op := step.Write.At.Op; op != ir.Store && op != ir.Update {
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
