// Package check runs rules over a linked program. Every host goes through it.
package check

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/inventory"
	"github.com/policylint/policylint/internal/roles/reviewed"
	"github.com/policylint/policylint/internal/rule/finding"
)

// Options are the settings that change what the analysis concludes.
type Options struct {
	Strict bool
	Models *model.Set          // nil means the built-in models
	Roles  map[string][]string // role name to the symbols that are declared to have it

	Extent program.Extent // see [Batches]

	Inventory *reviewed.File // nil if there is none

	Disabled      []string // rule ids; a rule does not run if all of its ids are here
	CountDisabled bool     // it runs all the same, for its findings to be counted, and may fail
}

// A Result is what the rules make of one linked program.
type Result struct {
	Findings  []finding.Finding // sorted, with at most one for a rule and line
	Inventory inventory.Graph
	Outline   inventory.Outline
	Symbols   reviewed.Symbols // of those that the options name
}

// Run links pkgs, which lists a package after all its first-party imports, and runs rules if that program confines something.
// It does not change pkgs. An error means that the analysis is incomplete; the result still holds.
func Run(pkgs []*ir.Package, rules []Rule, opts Options) (v Result, err error) {
	p := opts.Link(pkgs)
	v.Symbols = opts.match(p)
	r, err := opts.Infer(p, pkgs)
	if r == nil {
		return v, err
	}
	s := &Subject{Roles: r}
	for _, rule := range rules {
		if !rule.isOff(opts.Disabled) {
			s.apply(rule)
		}
	}
	err = s.incomplete()
	// The inventory repeats the work of the rules, so it fails for no reason of its own where one of them has.
	list := func() {
		v.Inventory, v.Outline = r.Inventory(), r.Outline()
		v.Outline.Ways = r.Ways()
	}
	if listing := r.Try(list); listing != nil && err == nil {
		err = fmt.Errorf("listing the roles: %w", listing)
	}
	for _, rule := range rules {
		if opts.CountDisabled && rule.isOff(opts.Disabled) {
			s.attempt(rule)
		}
	}

	byLine := func(a, b finding.Finding) int {
		a.Pos.Column, b.Pos.Column = 0, 0
		return cmp.Or(a.Pos.Compare(b.Pos), cmp.Compare(a.Rule, b.Rule))
	}
	slices.SortStableFunc(s.findings, func(a, b finding.Finding) int { return cmp.Or(byLine(a, b), finding.ByWeight(a, b)) })
	v.Findings = slices.CompactFunc(s.findings, func(a, b finding.Finding) bool { return byLine(a, b) == 0 })
	return v, err
}
