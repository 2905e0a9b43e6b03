package ledger

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/install"
)

// A loader of settings is a ledger if the program saves it:
//
//	viper.Set("allowed", hosts)
//	err := viper.WriteConfig()

// savedBy returns what is put in a loader on the way to the call that saves it.
func (r *Finder) savedBy(save valueflow.Ref) (data []valueflow.Ref) {
	for _, put := range r.putsBefore(save) {
		if put.Value.Mode&ir.Receiver == save.Value.Mode&ir.Receiver {
			data = append(data, put.WithEach(put.Value.Data(put.Value.Symbol.Row(model.PutSetting)))...)
		}
	}
	return data
}

// putsBefore returns the calls that may change a setting before an instruction, below the same entry point.
func (r *Finder) putsBefore(at valueflow.Ref) (puts []valueflow.Ref) {
	sites, seen := program.NewSites(r.Calls(model.PutSetting)...), map[valueflow.Site]bool{}
	var visit func(valueflow.Ref)
	visit = func(call valueflow.Ref) {
		if !call.Value.IsCall() || seen[valueflow.SiteOf(call)] {
			return
		}
		seen[valueflow.SiteOf(call)] = true
		if sites.Has(call.Value) {
			puts = append(puts, call)
		}
		for _, fn := range call.Value.Targets() {
			if !sites.ReachedBy(fn) {
				continue
			}
			for _, v := range fn.Values {
				visit(valueflow.Ref{Value: v, Frame: r.Enter(call.Frame, call.Value, fn)})
			}
		}
	}
	for _, on := range valueflow.Stack(at) {
		for _, v := range on.Value.Func().Values {
			if v != on.Value && v.IsCall() && v.Precedes(on.Value) {
				visit(on.With(v))
			}
		}
	}
	return puts
}

// replaysSettings reports whether an install takes its rules only from settings that the program saves, and has not just changed.
func (r *Finder) replaysSettings(in *install.Install) bool {
	isSetting := func(s *valueflow.Step) bool { return r.Row(s.Site(), nil, model.Setting) != nil }
	if r.Count(model.SaveSettings) == 0 || !slices.ContainsFunc(in.Grant.Calls, isSetting) {
		return false
	}
	if slices.ContainsFunc(in.Grant.Inputs, func(s *valueflow.Step) bool { return !isSetting(s) }) {
		return false
	}
	return len(r.putsBefore(in.At)) == 0
}
