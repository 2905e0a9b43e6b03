package install

import (
	"regexp"
	"slices"

	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/policy"
)

// admitsAddresses reports whether an install only admits the addresses of a name that is already allowed:
// one that the runtime held before, or one that a decision has judged on the way.
func (r *run) admitsAddresses(in *Install) bool {
	if in.Replaces && !in.Kernel && len(in.Keys) == 0 {
		return false
	}
	lookups := slices.Clone(in.Grant.resolved)
	for _, leaf := range in.Grant.Inputs {
		if r.asksNameServer(leaf) {
			lookups = append(lookups, leaf)
		}
	}
	if len(lookups) == 0 {
		return false
	}
	return !slices.ContainsFunc(lookups, r.resolvesRequestedName) || r.followsCheck(in)
}

// dnsOverHTTPS matches the path and the media types of that protocol.
var dnsOverHTTPS = regexp.MustCompile(`/dns-query|application/dns-(json|message)`)

// asksNameServer reports whether a leaf is the response to a request that the program makes of a name server by itself.
func (r *run) asksNameServer(leaf *valueflow.Step) bool {
	row := r.Row(leaf.Site(), leaf.Frame, model.Egress)
	if row == nil {
		return false
	}
	question := r.ContentOf(leaf.Ref.WithEach(leaf.Site().Data(row))...)
	return slices.ContainsFunc(question.Constants, func(s *valueflow.Step) bool { return dnsOverHTTPS.MatchString(s.Value.Text()) })
}

// resolvesRequestedName reports whether a request chooses the name of a lookup. A DNS answer that is only relayed is assumed to be for an allowed name.
func (r *run) resolvesRequestedName(lookup *valueflow.Step) bool {
	call := lookup.Site()
	return call.IsCall() && len(r.ContentOf(lookup.Ref.WithEach(call.Arguments())...).Inputs) > 0
}

// followsCheck reports whether the branches on the way to an install depend on a decision, or on a search of a stored table.
func (r *run) followsCheck(in *Install) (found bool) {
	var conditions []valueflow.Ref
	for _, ref := range valueflow.Stack(in.At) {
		for _, edge := range ref.Value.Block.AllControls() {
			conditions = append(conditions, ref.With(edge.From.Condition()))
		}
	}
	r.Slice(valueflow.Query{Derive: true, Control: true, Share: true, Limit: nearest, Visit: func(s *valueflow.Step) bool {
		if r.isOutcomeOfCheck(s) || r.searchesHeldTable(s.Ref) {
			found = true
		}
		return !found && policy.CarriesVerdict(s)
	}}, conditions...)
	return found
}

// searchesHeldTable reports whether a value is the answer of a search in a table that the runtime held before the request.
func (r *run) searchesHeldTable(value valueflow.Ref) bool {
	test, _ := r.enforcement.TestAt(value)
	if test.Table == nil || value.Value.Type.Kind != ir.Bool {
		return false
	}
	table := r.ContentOf(value.With(test.Table))
	return len(table.Inputs) == 0 && len(table.Ambient) > 0
}

// joinRefresh extends Resolves to the installs that a function makes beside a refresh of addresses, if they hold no data from outside.
// A filter is refilled as a whole, and the part that needs no lookup is assumed to be in force already, as the names are:
//
//	for _, ip := range resolve(c.names) { allow(ip) }
//	for _, ip := range c.addresses { allow(ip) }
func joinRefresh(installs []*Install) {
	for _, refresh := range installs {
		if !refresh.Resolves || refresh.At.Frame == nil {
			continue
		}
		for _, in := range installs {
			if in.Widens && in.At.Frame == refresh.At.Frame && len(in.Grant.Inputs) == 0 {
				in.Resolves = true
			}
		}
	}
}
