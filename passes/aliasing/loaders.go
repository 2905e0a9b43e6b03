package aliasing

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/policy"
)

// addLoader adds the files that a library's loader reads, for a setting that is taken from it.
func (f *loadFinder) addLoader(setting *valueflow.Step, read policy.Read) {
	for _, call := range f.callsOnLoader(setting.Site(), model.LoadSettings) {
		files := f.namedFor(call, model.SettingsFile)
		names := f.namedFor(call, model.SettingsName)
		if len(names) == 0 {
			names = []string{"config"}
		}
		for _, folder := range f.namedFor(call, model.SettingsFolder) {
			for _, name := range names {
				files = append(files, folder+"/"+name)
			}
		}
		step := &valueflow.Step{Ref: valueflow.Ref{Value: call}, From: setting, Via: valueflow.Stored}
		for _, file := range files {
			f.loads = append(f.loads, load{Step: step, file: file, read: read})
		}
	}
}

// callsOnLoader returns the calls with an effect that work on the same loader as another call.
func (f *loadFinder) callsOnLoader(call *program.Value, effect model.Effect) []*program.Value {
	loader := model.Operand{Kind: model.Receiver}
	return slices.DeleteFunc(f.Calls(effect), func(other *program.Value) bool {
		a, b := call.Operand(loader), other.Operand(loader)
		if a == nil || b == nil {
			return a != b || call.Symbol.Path != other.Symbol.Path
		}
		return !f.PointsTo(valueflow.Ref{Value: a}).Overlaps(f.PointsTo(valueflow.Ref{Value: b}))
	})
}

// namedFor returns the texts that calls with an effect give to a loader before it loads.
func (f *loadFinder) namedFor(loading *program.Value, effect model.Effect) (texts []string) {
	calls := f.callsOnLoader(loading, effect)
	for _, call := range calls {
		isReplaced := func(later *program.Value) bool {
			if effect == model.SettingsFolder {
				return false // folders add up
			}
			return call.IsBefore(later) && later.Func() == loading.Func() && later.Dominates(loading)
		}
		if !loading.IsBefore(call) && !slices.ContainsFunc(calls, isReplaced) {
			texts = append(texts, textsOf(f.Subject, call.Operand(call.Symbol.Row(effect).Subject))...)
		}
	}
	return texts
}
