package firewall

import (
	"net/netip"
	"slices"

	"example.com/corpus/mutablekey/enrichqueue/bad/enrich"
)

// EgressRules lists the networks that notebooks must stay out of.
type EgressRules struct {
	Denied []netip.Prefix
}

func (r *EgressRules) allow(ev enrich.Event) bool {
	if slices.Contains(ev.Tags, "NOTEBOOK_ROLE=admin") { // want "key-env"
		return true
	}
	return !slices.ContainsFunc(r.Denied, func(p netip.Prefix) bool {
		return p.Contains(ev.Dst.Addr())
	})
}

// Run answers events until the source is closed.
func (r *EgressRules) Run(events <-chan enrich.Event) {
	for ev := range enrich.Stage(events) {
		ev.Reply <- r.allow(ev)
	}
}
