package roles

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/policy"
)

var kernelEffects = []model.Effect{
	model.Restrict, model.RestrictThread, model.Apply, model.RuleAdd, model.RuleRemove, model.MapPut, model.MapDelete, model.Start,
}

func (r *Roles) kernelCandidates() []*program.Value {
	runsFirewall := slices.ContainsFunc(r.Packages, func(pkg *program.Package) bool { return slices.ContainsFunc(pkg.Strings, isFirewallProgram) })
	return slices.DeleteFunc(r.Calls(kernelEffects...), func(call *program.Value) bool {
		return call.Symbol.Row(model.Start) != nil && (!runsFirewall || r.firewallCommand(valueflow.Ref{Value: call}) == nil)
	})
}

func (r *Roles) kernelInstall(e *Episode, at valueflow.Ref) *Install {
	call := at.Value
	row := r.Row(call, at.Frame, kernelEffects...)
	in := &Install{At: at, Kernel: true, Target: "the firewall", Verb: "adds to"}
	for _, v := range call.Data(row) {
		in.Data = append(in.Data, at.With(v))
	}
	switch row.Effect {
	case model.Restrict, model.RestrictThread:
		in.Target, in.Verb, in.Widens, in.Stacks = "a new filter", "loads", true, true
		for _, arg := range call.Args {
			in.Data = append(in.Data, at.With(arg))
		}
		// A filter is built by calls on it.
		for _, other := range e.Calls {
			if v := other.Value; v != call && v.IsOpaque() && v.Mode&call.Mode&ir.Receiver != 0 && v.Args[0].Type == call.Args[0].Type {
				for _, arg := range v.Arguments() {
					in.Data = append(in.Data, other.With(arg))
				}
			}
		}
	case model.Apply:
		r.classifyBatch(e, in)
	case model.RuleAdd, model.RuleRemove:
		in.classifyRule(r.wordsOf(in.Data), row.Effect == model.RuleRemove)
	case model.Start:
		return r.classifyCommand(in)
	default:
		in.handle = at.With(call.Operand(row.Subject))
		name, sense, ok := r.FilterMap(in.handle)
		if !ok {
			return nil
		}
		if in.Target = "the BPF map " + name; call.Operand(row.Key) != nil {
			in.Keys = []valueflow.Ref{at.With(call.Operand(row.Key))}
		}
		if row.Effect == model.MapDelete {
			in.Verb, in.Widens = "removes from", sense == policy.Denies && !r.isRefilled(call)
		} else if value := r.Argument(in.Data[0]).Value; value.IsZero() && value.Type.Kind != ir.Struct {
			in.Widens = sense == policy.Denies
		} else {
			in.Widens = sense != policy.Denies
		}
	}
	return in
}
