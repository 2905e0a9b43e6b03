// Package check runs rules over a linked program. Every host goes through it.
package check

import (
	"github.com/policylint/policylint/internal/finding"
	"github.com/policylint/policylint/internal/inventory"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// Options are the settings that change what the analysis concludes.
type Options struct {
	Strict bool
	Models *model.Set          // nil means the built-in models
	Roles  map[string][]string // role name to the symbols that are declared to have it
}

// A Subject is one package linked with its first-party imports, its roles inferred.
// It is not safe for concurrent use.
type Subject struct{}

// A Rule reports the flaws of one kind.
type Rule func(*Subject)

// Link builds the subject for the last of pkgs, which lists a package and all
// its first-party imports, dependencies first. It does not change pkgs.
func Link(pkgs []*ir.Package, opts Options) *Subject { return &Subject{} }

// Run returns the findings of rules, sorted, with at most one for a rule and line.
// An error means that the analysis is incomplete; the findings still hold.
func (s *Subject) Run(rules []Rule) ([]finding.Finding, error) { return nil, nil }

// Inventory returns the roles that were inferred.
func (s *Subject) Inventory() inventory.Graph { return inventory.Graph{} }
