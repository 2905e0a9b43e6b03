package policy

import (
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/model"
)

// CarriesDestination admits the steps of a slice by which a destination stays whole, in whatever form.
// It leaves out the body and the path of a request, and the connection that it is read from.
func (r *Enforcement) CarriesDestination(s *valueflow.Step) bool {
	return r.keepsWhole(s) && !isHandle(s) && !r.isPayload(s)
}

// IsHostOfRequest reports whether a slice has come to a request by way of its host, and not of a parameter or its body.
func (r *Enforcement) IsHostOfRequest(s *valueflow.Step) bool {
	isHost := func(on *valueflow.Step) bool { return r.SourceOf(on) == model.Destination }
	isInput := func(on *valueflow.Step) bool { return on.IsDecoding() || r.Row(on.Site(), nil, model.Input) != nil }
	return s.Value.Type.In(model.Request) && s.Passes(isHost) && !s.Passes(isInput)
}

// IsCheckedAtDial reports whether a function that a library asks before each dial may run a test.
func (r *Enforcement) IsCheckedAtDial(test *program.Value) bool {
	sites := program.NewSites(test)
	for hook := range r.outcomes.hooks {
		if sites.ReachedBy(hook) {
			return true
		}
	}
	return false
}
