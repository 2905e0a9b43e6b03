package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/roles"
	"github.com/policylint/policylint/internal/rule"
	"github.com/policylint/policylint/internal/rule/finding"
)

// A Rule reports the flaws of one kind.
type Rule struct {
	run func(*Subject)
	ids []string
}

// NewRule returns a rule that may report findings with the given ids, and no others.
func NewRule(run func(*Subject), ids ...string) Rule { return Rule{run, ids} }

// isOff reports whether all the ids of r are among those that are disabled.
func (r Rule) isOff(disabled []string) bool {
	return !slices.ContainsFunc(r.ids, func(id string) bool { return !slices.Contains(disabled, id) })
}

// A Subject is one package linked with its first-party imports, its roles inferred.
// It is not safe for concurrent use.
type Subject struct {
	*roles.Roles
	running    Rule
	findings   []finding.Finding
	unfinished []string // the ids of the rules that ran out of their budget
	exhausted  error    // of the first of them
	isWatched  bool
	sightings  []Sighting
}

// Report adds a finding at an instruction. Its severity is that of its id, unless it has a lower one.
func (s *Subject) Report(at *program.Value, f finding.Finding) {
	if !slices.Contains(s.running.ids, f.Rule) {
		panic(fmt.Sprintf("the rule for %q reports %q", s.running.ids, f.Rule))
	}
	if most := rule.SeverityOf(f.Rule); f.Severity == 0 || f.Severity > most {
		f.Severity = most
	}
	f.Pos, f.Function = at.Pos(), at.Func().String()
	if !s.AreTogether(packagesOf(f)...) {
		f.Confidence = finding.ConfidenceLow // it joins two programs of a batch
	}
	s.findings = append(s.findings, f)
}

// packagesOf returns the import paths of the places that a finding names.
func packagesOf(f finding.Finding) []string {
	paths := []string{f.Pos.Package}
	for _, step := range f.Trace {
		paths = append(paths, step.Pos.Package)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

// apply runs a rule, and notes it if it runs out of its budget.
func (s *Subject) apply(r Rule) {
	s.running = r
	if err := s.Try(func() { r.run(s) }); err != nil {
		s.unfinished, s.exhausted = append(s.unfinished, r.ids...), cmp.Or(s.exhausted, err)
	}
}

// attempt runs a rule whose failure does not matter. A rule may have been disabled because it fails.
func (s *Subject) attempt(r Rule) {
	defer func() { _ = recover() }()
	s.apply(r)
}

// incomplete returns why rules did not finish, with the way past them.
func (s *Subject) incomplete() error {
	if s.exhausted == nil {
		return nil
	}
	ids := strings.Join(slices.Compact(slices.Sorted(slices.Values(s.unfinished))), ", ")
	return fmt.Errorf(`checking %s: %w; to go on without that check, put "disable: [%[1]s]" in the config`, ids, s.exhausted)
}
