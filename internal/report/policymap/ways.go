package policymap

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/report"
	"github.com/policylint/policylint/internal/roles/inventory"
)

// A route is an inventory's, with its ids resolved.
type route struct {
	Entry, Install *node
	Target         string
	Ledgers        []*node
	Record         inventory.Record
	Doubtful       bool
}

// resolveRoutes keeps one route from an entry point to an install: the one with the worst record.
func resolveRoutes(given []inventory.Route, byID map[string]*node) (routes []route, err error) {
	for _, r := range given {
		nodes := report.Convert(append([]string{r.Entry, r.Install}, r.Ledgers...), func(id string) *node { return byID[id] })
		if slices.Contains(nodes, nil) {
			return nil, fmt.Errorf("the inventory's route from %q to %q lacks a node", r.Entry, r.Install)
		}
		routes = append(routes, route{nodes[0], nodes[1], r.Target, inOrder(nodes[2:]), r.Record, r.Doubtful})
	}
	byEnds := func(a, b route) int { return cmp.Or(byIndex(a.Install, b.Install), byIndex(a.Entry, b.Entry)) }
	slices.SortFunc(routes, func(a, b route) int {
		return cmp.Or(byEnds(a, b), worseFirst(a, b), cmp.Compare(a.Target, b.Target), slices.CompareFunc(a.Ledgers, b.Ledgers, byIndex))
	})
	routes = slices.CompactFunc(routes, func(a, b route) bool { return byEnds(a, b) == 0 })
	for _, r := range routes {
		r.Install.Record = min(cmp.Or(r.Install.Record, r.Record), r.Record)
	}
	return routes, nil
}

// worseFirst puts what is certain before what is doubtful, and then orders by the record.
func worseFirst(a, b route) int {
	switch {
	case a.Doubtful == b.Doubtful:
		return cmp.Compare(a.Record, b.Record)
	case a.Doubtful:
		return +1
	}
	return -1
}

func byIndex(a, b *node) int { return a.Index - b.Index }

// inOrder sorts nodes, and drops repeats.
func inOrder(nodes []*node) []*node {
	slices.SortFunc(nodes, byIndex)
	return slices.Compact(nodes)
}

// A writer is a function that may widen the policy, with all the routes to it.
type writer struct {
	Install *node // the first of its installs that has the worst record
	Targets []string
	Groups  []routeGroup // the worst first
}

// A routeGroup holds the entry points whose grants through one writer are recorded alike.
type routeGroup struct {
	Record           inventory.Record
	Doubtful         bool
	Entries, Ledgers []*node
}

// Writers returns each writer once, the worst first.
func (g *graph) Writers() (writers []*writer) {
	type function struct{ pkg, name string }
	type way struct {
		*writer
		entry *node
	}
	byFunction, seen := make(map[function]*writer), make(map[way]bool)
	for _, r := range slices.SortedStableFunc(slices.Values(g.Routes), worseFirst) {
		key := function{r.Install.Pos.Package, r.Install.Name}
		if byFunction[key] == nil {
			byFunction[key] = &writer{Install: r.Install}
			writers = append(writers, byFunction[key])
		}
		w := byFunction[key]
		if !slices.Contains(w.Targets, r.Target) {
			w.Targets = append(w.Targets, r.Target)
		}
		if !seen[way{w, r.Entry}] {
			seen[way{w, r.Entry}] = true
			w.add(r)
		}
	}
	return writers
}

// add expects the routes in the order of worseFirst.
func (w *writer) add(r route) {
	if n := len(w.Groups); n == 0 || w.Groups[n-1].Record != r.Record || w.Groups[n-1].Doubtful != r.Doubtful {
		w.Groups = append(w.Groups, routeGroup{Record: r.Record, Doubtful: r.Doubtful})
	}
	group := &w.Groups[len(w.Groups)-1]
	group.Entries = append(group.Entries, r.Entry)
	for _, ledger := range r.Ledgers {
		if !slices.ContainsFunc(group.Ledgers, func(n *node) bool { return n.Name == ledger.Name }) {
			group.Ledgers = append(group.Ledgers, ledger)
		}
	}
}

// Answer says whether the grants are recorded in time.
func (g routeGroup) Answer() string {
	if g.Record == inventory.Missing && len(g.Ledgers) > 0 {
		return "No: some path skips the record"
	}
	return answers[g.Record]
}

var answers = map[inventory.Record]string{
	inventory.Missing:   "No: nothing records it",
	inventory.Late:      "No: the record comes after",
	inventory.Unchecked: "No: the record may have failed",
	inventory.Volatile:  "No: a crash may lose the record",
	inventory.Mismatch:  "No: the record says something else",
	inventory.NotJudged: "Not judged",
	inventory.Replay:    "It only replays the ledger",
	inventory.InTime:    "Yes",
}

// Lapse says in a few words what is wrong with the record of a live install, or returns "".
func (n *node) Lapse() string {
	switch {
	case n.Record.IsSound() || len(n.Sources(inventory.Reaches)) == 0:
		return ""
	case len(n.Sources(inventory.Covers))+len(n.Sources(inventory.Records)) == 0:
		return "no ledger"
	case n.Record == inventory.NotJudged:
		return "record not judged"
	case n.Record != 0:
		return "record " + n.Record.String()
	}
	return ""
}
