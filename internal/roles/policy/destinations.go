package policy

import (
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
)

// CarriesDestination admits the steps of a slice by which a destination stays whole, in whatever form.
// It leaves out the body and the path of a request, and the connection that it is read from.
func (r *Enforcement) CarriesDestination(s *valueflow.Step) bool {
	return r.keepsWhole(s) && !isHandle(s) && !r.isPayload(s)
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
