package cli

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/policylint/policylint/internal/config"
	"github.com/policylint/policylint/internal/config/workspace"
	"github.com/policylint/policylint/internal/host/driver"
	"github.com/policylint/policylint/internal/report/baseline"
	"github.com/policylint/policylint/internal/rule"
)

// triage returns the findings of result, and those about its directives and its inventory, by position.
func (s *session) triage(ctx context.Context, result *driver.Result) []issue {
	issues := slices.Concat(s.flaws(result), s.badDirectives(ctx, result), s.drift(result))
	slices.SortStableFunc(issues, func(a, b issue) int {
		return cmp.Or(cmp.Compare(a.file.Path, b.file.Path), a.Pos.Compare(b.Pos))
	})
	return issues
}

// flaws returns what the rules found, each with the reason of the comment that suppresses it.
func (s *session) flaws(result *driver.Result) (issues []issue) {
	reasons := s.suppressions(result).reasons
	for n, f := range result.Findings {
		if s.opts.tests || !f.File.Test {
			issues = append(issues, issue{Finding: f.Finding, file: f.File, path: f.Path, reason: reasons[n]})
		}
	}
	return s.classify(issues)
}

// unwanted says what keeps all findings of a rule in file from being reported, if anything does.
func (s *session) unwanted(file *driver.File, id string) cause {
	switch {
	case file.Config.Disabled(id):
		return byDisable
	case file.Config.Excluded(file.Path):
		return byExclude
	case file.Generated && !s.opts.generated && id != rule.InventoryDrift:
		return byGenerated
	}
	return byNothing
}

// classify sets the fingerprint and the key of each issue, and what hides it. Those below
// a level are numbered like the rest, so that a level changes no fingerprint.
func (s *session) classify(issues []issue) []issue {
	var fingerprints baseline.Fingerprinter
	for n := range issues {
		i := &issues[n]
		i.hidden = s.unwanted(i.file, i.Rule)
		if i.hidden != byNothing {
			i.reason = ""
			continue
		}
		line := s.locate(i.file.Path, i.Pos).Source
		i.fingerprint, i.key = fingerprints.Next(i.Finding, line), baseline.Key(i.Rule, line)
		switch s.opts.levels.Or(i.file.Config.Levels).Shortfall(i.Finding) {
		case config.BelowSeverity:
			i.hidden = bySeverity
		case config.BelowConfidence:
			i.hidden = byConfidence
		}
	}
	return issues
}

// conclusive returns a result that holds all that a rule can report in file, or
// nil if there is none. A finding may show only under -strict, or only once an
// importer is linked, so it may take a strict run on the whole module to prove
// that a suppression or a baseline entry is not needed.
func (s *session) conclusive(ctx context.Context, result *driver.Result, file *driver.File, id string) *driver.Result {
	r, _ := rule.Lookup(id)
	if file.Settled && (r.Strict == rule.Unchanged || s.opts.strict || file.Config.Strict) {
		return result
	}
	if len(result.Errors)+len(result.Tolerated) > 0 {
		return nil
	}
	request := s.request
	request.Strict = true
	if !file.Settled {
		request.Dir, request.Patterns = workspace.Module(filepath.Dir(file.Path)), nil
	}
	scope := fmt.Sprint(request.Dir, request.Patterns)
	full, done := s.wider[scope]
	if !done {
		// The user did not ask for this run, so its failure only leaves the question open.
		full, _ = s.drive(ctx, request)
		s.wider[scope] = full
	}
	if full == nil {
		return nil
	}
	if same := full.File(file.Path); same == nil || !same.Settled {
		return nil
	}
	return full
}
