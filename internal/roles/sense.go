package roles

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/words"
)

// A Sense says what it means for something to be true, or to be in a set.
type Sense int8

const (
	Denies  Sense = -1
	Unknown Sense = 0
	Allows  Sense = 1
)

// senseOfName returns what a name such as "blockedHosts" or "IsAllowed" says.
func senseOfName(name string) Sense {
	switch allows, denies := words.Allowing.In(name), words.Denying.In(name); {
	case allows && !denies && words.Refuses(name):
		return Denies
	case allows && !denies:
		return Allows
	case denies && !allows:
		return Denies
	}
	return Unknown
}

// namesSense reports whether a name speaks of allowing or of denying.
func namesSense(name string) bool { return senseOfName(name) != Unknown }

// SenseOf returns what a constant or a new error means as a verdict whose truth means sense.
func (r *Roles) SenseOf(v *program.Value, sense Sense) Sense {
	switch {
	case r.MeansRefusal(v):
		return Denies
	case v.Op == ir.Const && words.Allowing.In(v.Name(), v.Text()):
		return Allows
	case v.IsZero():
		return -sense
	case v.Op == ir.Const, v.Op == ir.Box, v.IsGlobalLoad(), r.Row(v, nil, model.Fail) != nil:
		return sense
	}
	return Unknown
}

// senseOfEdge returns what it means for the condition of a branch to hold, if the edge leads straight to ret.
func (r *Roles) senseOfEdge(edge program.Edge, ret *program.Value, result int, sense Sense) Sense {
	if !slices.Contains(ret.Block.Controls(), edge) {
		return Unknown
	}
	s := r.SenseOf(ret.Args[result], sense)
	if !edge.True {
		s = -s
	}
	return s
}

// SenseAt returns what it means for the value at a step to be true, given what that means at the start of the walk.
func (r *Roles) SenseAt(s *valueflow.Step, sense Sense) Sense {
	for _, step := range slices.Backward(s.Chain()) {
		if step.Via == valueflow.Decides {
			if step.Chosen == nil {
				return Unknown
			}
			if sense = r.SenseOf(step.Chosen, sense); !step.Edge.True {
				sense = -sense
			}
		}
		v := step.Value
		switch {
		case v.Op == ir.Not && step != s:
			sense = -sense
		case v.Op != ir.Binary:
		case step == s && v.Text() == "!=":
			sense = -sense
		case step == s:
		case v.Text() == "==" && v.Args[1].IsZero(), v.Text() == "!=" && !v.Args[1].IsZero(), v.Text() == "<":
			sense = -sense
		}
	}
	return sense
}
