package mutablekey

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/policy"
	"github.com/policylint/policylint/internal/roles/words"
)

// mutableKey returns the operand of a test that is a mutable name, unless the test only asks whether it is there.
func (x *search) mutableKey(s *valueflow.Step, test policy.Test, u use) (valueflow.Ref, *origin) {
	if test.Table != nil {
		return x.keyOfLookup(s, test)
	}
	return x.keyOfComparison(s, test.Sides, u)
}

func (x *search) keyOfLookup(s *valueflow.Step, test policy.Test) (valueflow.Ref, *origin) {
	if elem := test.Table.Type.Elem; elem != nil && elem.In(model.File, model.Connection, model.Memory) {
		return valueflow.Ref{}, nil // a table of open handles holds no verdict
	}
	key := s.With(test.Key)
	origins := x.trace(key).origins
	// A search may as well go through the environment for a fixed word.
	if len(origins) == 0 && test.Key.Op == ir.Const && x.Row(s.Site(), nil, model.Search) != nil {
		key = s.With(test.Table)
		origins = x.trace(key).origins
	}
	if len(origins) == 0 || test.Table.Type.Kind == ir.String {
		return valueflow.Ref{}, nil
	}
	return key, origins[0]
}

func (x *search) keyOfComparison(s *valueflow.Step, sides []*program.Value, u use) (valueflow.Ref, *origin) {
	var key valueflow.Ref
	var found []*origin // one for each mutable side, that of key first
	ownPID, withArgument := false, false
	for i, side := range sides {
		p := x.trace(s.With(side))
		if other := sides[len(sides)-1-i]; len(p.origins) == 0 && p.firstArgument != nil && words.FD.Ends(other.String()) {
			p.origins = []*origin{{Step: p.firstArgument, kind: keyFD}}
		}
		isSubject := x.subjects[side] && x.subjects[x.Argument(s.With(side)).Value]
		if p.isArgument || isSubject && len(p.origins) > 0 && p.origins[0].kind == keyCwd {
			return valueflow.Ref{}, nil // it is what is judged
		}
		ownPID = ownPID || p.ownPID
		switch {
		case len(p.origins) == 0:
			withArgument = withArgument || p.firstArgument != nil
		case len(found) == 0 || found[0].Distant && !p.origins[0].Distant:
			key, found = s.With(side), slices.Insert(found, 0, p.origins[0])
		default:
			found = append(found, p.origins[0])
		}
	}
	switch {
	case len(found) == 0, found[0].kind == keyPID && ownPID:
		return valueflow.Ref{}, nil
	case len(found) == 1 && found[0].kind == keyPID && withArgument:
		return valueflow.Ref{}, nil // it asks whether the call names its own caller, and remembers nothing
	case len(found) > 1 && found[0].isClaimed != found[1].isClaimed && !found[1].Distant && u != overridesVerdict:
		return valueflow.Ref{}, nil // a claim is checked against the truth
	case isPresenceTest(s.Value, found[0].kind) && (found[0].kind.isNumber || !x.actsDirectly(s, u, found[0])):
		return valueflow.Ref{}, nil
	}
	return key, found[0]
}

// mutablePath returns the path of a file that rules are read from for a request, if that is made of a mutable name.
func (x *search) mutablePath(s *valueflow.Step) (valueflow.Ref, *origin) {
	row := x.Row(s.Site(), s.Frame, model.ReadFile, model.Open)
	if row == nil || s.Distant || s.Turns > 0 || !x.LeadsToDecision(valueflow.Outermost(s.Ref).Func()) {
		return valueflow.Ref{}, nil
	}
	path := s.With(s.Site().Operand(row.Subject))
	origins := x.trace(path).origins
	if len(origins) == 0 || slices.ContainsFunc(x.Texts(path), procPath.MatchString) {
		return valueflow.Ref{}, nil
	}
	return path, origins[0]
}

// isPresenceTest reports whether a comparison only asks if a value is there or in range.
func isPresenceTest(test *program.Value, k *kind) bool {
	if test.Op != ir.Binary {
		return !k.isNumber && slices.ContainsFunc(test.Args, func(arg *program.Value) bool { return arg.Op == ir.Const && len(arg.Text()) <= 2 })
	}
	limit := test.Args[1]
	if test.Text() == "==" || test.Text() == "!=" {
		return limit.IsZero() || limit.Op == ir.Const && limit.Int() < 0
	}
	const stderr = 2 // a test for the standard streams singles descriptors out
	return limit.Op != ir.Const || k != keyFD || limit.Int() != stderr && limit.Int() != stderr+1
}

// actsDirectly reports whether the mere presence or content of the value at a step lets a request through or makes the rules.
func (x *search) actsDirectly(s *valueflow.Step, u use, o *origin) bool {
	// Nobody asks whether their own variable is set, while deciding, just to refuse if it is not.
	if u == decidesVerdict && !(o.isOwn && o.kind == keyEnv && s.Turns == 0) {
		return false
	}
	for _, step := range s.Chain()[1:] {
		test, ok := x.TestAt(step.Ref)
		if ok && (test.Table == nil || step.Value.Op != ir.Index || u != selectsRules && test.Key.Op != ir.Const) || step.Value.Type.IsError() {
			return false
		}
	}
	return !s.Passes(func(step *valueflow.Step) bool {
		return step.Via == valueflow.Selects || step.Via == valueflow.Decides && u == selectsRules && (step.Chosen == nil || refusesOneWay(step))
	})
}

// refusesOneWay reports whether one way out of a branch gives up, so that the branch chooses between no two sets of rules.
func refusesOneWay(s *valueflow.Step) bool {
	return slices.ContainsFunc(s.Edge.From.Succs, func(b *program.Block) bool {
		last := b.Last()
		if last == nil || last.Op != ir.Return || len(last.Args) == 0 {
			return false
		}
		status := last.Args[len(last.Args)-1]
		return last.Args[0].IsZero() || len(last.Args) > 1 && status.Type.IsError() && !status.IsZero()
	})
}

func placeOfDirectUse(s *valueflow.Step) *valueflow.Step {
	for _, step := range s.Chain() {
		if step.Via == valueflow.Decides {
			return step
		}
	}
	return s.Start()
}
