package aliasing

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/names"
	"github.com/policylint/policylint/internal/roles/policy"
	"github.com/policylint/policylint/internal/rule/check"
)

// An input is a value that rules are made of, and the read by which they are enforced.
type input struct {
	valueflow.Ref
	read policy.Read
}

// inputOf returns an input that the kernel or a launcher enforces, from the instruction at.
func inputOf(v, at *program.Value) input {
	return input{valueflow.Ref{Value: v}, policy.Read{Step: &valueflow.Step{Ref: valueflow.Ref{Value: at}}}}
}

// ruleInputs returns the rules that decisions read, and those that the kernel's filters are built from.
func ruleInputs(s *check.Subject) (inputs []input) {
	for _, read := range s.Policy.Reads {
		isTested := read.Check != nil && read.Ref == read.Check.Rules
		if isTested || read.Decision == nil {
			inputs = append(inputs, input{read.Ref, read})
		}
	}
	firewall := slices.DeleteFunc(s.Calls(model.RuleAdd, model.QueueAdd), func(call *program.Value) bool {
		return !s.Installer.MayFilterEgress(call)
	})
	for _, call := range append(s.Calls(model.Restrict, model.RestrictThread), firewall...) {
		for _, arg := range call.Arguments() {
			inputs = append(inputs, inputOf(arg, call))
		}
	}
	return inputs
}

// The slice from the rules fans out to most of a large program, and the files that they are read from are assumed to lie near.
// A slice may take stepsPerInput for each input, and at least minSteps.
const minSteps, stepsPerInput = 30_000, 500

// walkInputs visits all that some inputs are computed from, back to the files that they are read from.
// The inputs of certain decisions are a slice of their own, so that doubtful ones cannot hide them.
func walkInputs(s *check.Subject, inputs []input, visit func(step *valueflow.Step, read policy.Read) bool) {
	for _, level := range []evidence.Level{evidence.Certain, evidence.Doubtful} {
		reads := map[valueflow.Ref]policy.Read{}
		var starts []valueflow.Ref
		for _, in := range inputs {
			if _, known := reads[in.Ref]; !known && in.read.Level() == level {
				reads[in.Ref], starts = in.read, append(starts, in.Ref)
			}
		}
		s.Slice(valueflow.Query{Derive: true, Heap: true, Ascend: true, Limit: minSteps + stepsPerInput*len(starts), Visit: func(step *valueflow.Step) bool {
			return carriesRules(s, step) && visit(step, reads[step.Start().Ref])
		}}, starts...)
	}
}

// carriesRules reports whether rules may be parsed or compiled from the value at a step.
// What a peer or a child answers is not made of the request, even if it is a model's reply to it.
func carriesRules(s *check.Subject, step *valueflow.Step) bool {
	v := step.Value
	switch {
	case step.IsFailure(), step.IsKey(), v.Op == ir.Const, isLeftAlone(step):
		return false
	case v.Type.IsContext(), v.Type.In(model.Connection, model.Request):
		return false
	case step.Distant && step.Changed && v.Type.IsDocument():
		return false
	case step.Within && step.IsFieldStore() && step.Passes(isComputed):
		return false // a text that is made of all the fields of an object, such as a prompt or a report, holds no rules
	}
	return s.Row(step.Site(), nil, model.Egress, model.Remote, model.Start, model.Command) == nil
}

func isComputed(step *valueflow.Step) bool { return step.Via == valueflow.Computed }

// isRepeated reports whether an instruction runs again for each request or reload.
func isRepeated(s *check.Subject, step *valueflow.Step) bool {
	if s.IsLive(step.Value) {
		return true
	}
	if !step.Distant && s.DecisionOf(valueflow.Outermost(step.Ref).Func()) != nil {
		return true
	}
	// A library leaves it to its importer to call a method again.
	fn := step.Value.Func()
	return fn.IsExported() && names.IsReload(fn.Name())
}

// decider names the function that makes a read.
func decider(read policy.Read) string {
	if read.Decision == nil {
		return read.Value.Func().String()
	}
	return read.Decision.Func.String()
}
