package policy

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/words"
)

// A Polarity says what it means for something to be true, or to be in a set.
type Polarity int8

const (
	Denies  Polarity = -1
	Unknown Polarity = 0
	Allows  Polarity = 1
)

// PolarityOfName returns what a name such as "blockedHosts" or "IsAllowed" says.
func PolarityOfName(name string) Polarity {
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

// NamesPolarity reports whether a name speaks of allowing or of denying.
func NamesPolarity(name string) bool { return PolarityOfName(name) != Unknown }

// PolarityOf returns what a constant or a new error means as a verdict whose truth means sense.
func (r *Enforcement) PolarityOf(v *program.Value, sense Polarity) Polarity {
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
func (r *Enforcement) senseOfEdge(edge program.Edge, ret *program.Value, result int, sense Polarity) Polarity {
	if !slices.Contains(ret.Block.Controls(), edge) {
		return Unknown
	}
	s := r.PolarityOf(ret.Args[result], sense)
	if !edge.True {
		s = -s
	}
	return s
}

// PolarityAt returns what it means for the value at a step to be true, given what that means at the start of the walk.
func (r *Enforcement) PolarityAt(s *valueflow.Step, sense Polarity) Polarity {
	for _, step := range slices.Backward(s.Chain()) {
		if step.Via == valueflow.Decides {
			if step.Chosen == nil {
				return Unknown
			}
			if sense = r.PolarityOf(step.Chosen, sense); !step.Edge.True {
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
