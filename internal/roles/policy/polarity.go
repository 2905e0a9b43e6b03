package policy

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/names"
)

// A Polarity says what it means for something to be true, or to be in a set.
type Polarity int8

const (
	Denies  Polarity = -1
	Unknown Polarity = 0
	Allows  Polarity = 1
)

// PolarityOfName returns what a name such as "blockedHosts" or "IsAllowed" says.
func PolarityOfName(name string) Polarity { return Polarity(names.Polarity(name)) }

// NamesPolarity reports whether a name speaks of allowing or of denying.
func NamesPolarity(name string) bool { return PolarityOfName(name) != Unknown }

// PolarityOf returns what a constant or a new error means as a verdict whose truth means polarity.
func (r *Enforcement) PolarityOf(v *program.Value, polarity Polarity) Polarity {
	switch {
	case r.MeansRefusal(v):
		return Denies
	case v.Op == ir.Const && PolarityOfName(v.Name()+" "+v.Text()) == Allows:
		return Allows
	case v.IsZero():
		return -polarity
	case v.Op == ir.Const, v.Op == ir.Box, v.IsGlobalLoad(), r.Row(v, nil, model.Fail) != nil:
		return polarity
	}
	return Unknown
}

// polarityOfEdge returns what it means for the condition of a branch to hold, if the edge leads straight to the return of result.
func (r *Enforcement) polarityOfEdge(edge program.Edge, result *program.Value, polarity Polarity) Polarity {
	s := r.PolarityOf(result, polarity)
	if !edge.True {
		s = -s
	}
	return s
}

// PolarityAt returns what it means for the value at a step to be true, given what that means at the start of the walk.
func (r *Enforcement) PolarityAt(s *valueflow.Step, polarity Polarity) Polarity {
	for _, step := range slices.Backward(s.Chain()) {
		if step.Via == valueflow.Decides {
			if step.Chosen == nil {
				return Unknown
			}
			if polarity = r.PolarityOf(step.Chosen, polarity); !step.Edge.True {
				polarity = -polarity
			}
		}
		v := step.Value
		switch {
		case v.Op == ir.Not && step != s:
			polarity = -polarity
		case v.Op != ir.Binary:
		case step == s && v.Text() == "!=":
			polarity = -polarity
		case step == s:
		case v.Text() == "==" && v.Args[1].IsZero(), v.Text() == "!=" && !v.Args[1].IsZero(), v.Text() == "<":
			polarity = -polarity
		}
	}
	return polarity
}

// hasOwnVerdict reports whether the rule in a check is a field of a struct that also says what follows from a match.
func (r *Enforcement) hasOwnVerdict(check *Check) bool {
	if check.Rules.Value == nil {
		return false
	}
	field := r.PlaceOf(r.Argument(check.Rules).Value).Path.LastField()
	if field == nil {
		field = r.PlaceOf(unparsed(check.Rules.Value)).Path.LastField()
	}
	if field == nil || field.Rest != nil || field.Head.Owner == nil {
		return false
	}
	if t := field.Head.Type; t.IsCollection() && t.Source() != model.Destination {
		return false
	}
	return HoldsVerdict(field.Head.Owner)
}

// unparsed returns the text that a library has parsed into v, as net.ParseCIDR does, or else v.
func unparsed(v *program.Value) *program.Value {
	if call, _ := v.Source(); call.IsOpaque() && len(call.Args) == 1 && call.Args[0].Type.Kind == ir.String {
		return call.Args[0]
	}
	return v
}

// HoldsVerdict reports whether a rule of type t says for itself whether it allows or denies.
func HoldsVerdict(t *program.Type) bool {
	return slices.ContainsFunc(t.Fields, func(f *program.Symbol) bool {
		if f.Type.Kind == ir.Struct && f.Type.Name() == f.Base() {
			return HoldsVerdict(f.Type) // it is embedded
		}
		return f.Type.IsBasic() && names.IsRuleVerdict(f.Base())
	})
}
