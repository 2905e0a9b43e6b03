// Package check runs rules over a linked program. Every host goes through it.
package check

import (
	"cmp"
	"slices"

	"github.com/policylint/policylint/internal/finding"
	"github.com/policylint/policylint/internal/inventory"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/program"
	"github.com/policylint/policylint/internal/roles"
)

// Options are the settings that change what the analysis concludes.
type Options struct {
	Strict bool
	Models *model.Set          // nil means the built-in models
	Roles  map[string][]string // role name to the symbols that are declared to have it
}

// A Subject is one package linked with its first-party imports, its roles inferred.
// It is not safe for concurrent use.
type Subject struct {
	*roles.Roles // nil if the program confines nothing; no rule then runs
	findings     []finding.Finding
}

// A Rule reports the flaws of one kind.
type Rule func(*Subject)

// Link builds the subject for the last of pkgs, which lists a package and all
// its first-party imports, dependencies first. It does not change pkgs.
func Link(pkgs []*ir.Package, opts Options) *Subject {
	linked := program.Link(pkgs, cmp.Or(opts.Models, model.Builtin()))
	return &Subject{Roles: roles.Infer(linked, opts.Roles, opts.Strict)}
}

// Run returns the findings of rules, sorted, with at most one for a rule and line.
// An error means that the analysis is incomplete; the findings still hold.
func (s *Subject) Run(rules []Rule) ([]finding.Finding, error) {
	if s.Roles == nil {
		return nil, nil
	}
	s.findings = nil
	for _, rule := range rules {
		rule(s)
	}
	byLine := func(a, b finding.Finding) int {
		a.Pos.Column, b.Pos.Column = 0, 0
		return cmp.Or(a.Pos.Compare(b.Pos), cmp.Compare(a.Rule, b.Rule))
	}
	slices.SortStableFunc(s.findings, byLine)
	return slices.CompactFunc(s.findings, func(a, b finding.Finding) bool { return byLine(a, b) == 0 }), s.Err()
}

// Inventory returns the roles that were inferred.
func (s *Subject) Inventory() inventory.Graph {
	if s.Roles == nil {
		return inventory.Graph{}
	}
	return s.Roles.Inventory()
}

// Report adds a finding at an instruction.
func (s *Subject) Report(at *program.Value, f finding.Finding) {
	f.Pos, f.Function = at.Pos(), at.Func().String()
	s.findings = append(s.findings, f)
}
