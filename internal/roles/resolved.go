package roles

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/words"
)

// onlyResolves reports whether an install admits the addresses of a name that a decision has just allowed.
func (r *Roles) onlyResolves(in *Install) bool {
	admitsNames := naming.In(in.Target) && !addressing.In(in.Target)
	if admitsNames || words.Escalating.Starts(valueflow.Outermost(in.At).Func().Name()) {
		return false
	}
	isNamedInput := func(s *valueflow.Step) bool { return resolving.In(s.Value.Func().Name(), s.Value.Name()) }
	takesAnswer := func(call valueflow.Ref) bool {
		return slices.ContainsFunc(call.Value.Args, r.looksUpNames) || resolving.In(call.Value.Func().Name())
	}
	return in.Grant.Resolved || slices.ContainsFunc(in.Grant.Inputs, isNamedInput) || slices.ContainsFunc(valueflow.Stack(in.At), takesAnswer)
}

// looksUpNames reports whether a value is the result of a function that resolves names.
func (r *Roles) looksUpNames(v *program.Value) bool {
	if r.lookupSites == nil {
		r.lookupSites = program.NewSites(r.CallsYielding(model.Resolved)...)
	}
	call, _ := v.Source()
	return v.Type.Kind == ir.Slice && slices.ContainsFunc(call.Callees(), r.lookupSites.ReachedBy)
}

func namesLookup(function string) bool { return resolves.Starts(function) && resolvable.In(function) }

var (
	resolves   = words.Of("resolve")
	resolvable = words.Of("domain host dns ip addr")
	resolving  = words.Of("resolved dns")
	addressing = words.Of("ip addr")
	naming     = words.Of("domain name hostname")
)
