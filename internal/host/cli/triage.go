package cli

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/policylint/policylint/internal/config"
	"github.com/policylint/policylint/internal/config/directive"
	"github.com/policylint/policylint/internal/config/workspace"
	"github.com/policylint/policylint/internal/host/driver"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/report"
	"github.com/policylint/policylint/internal/report/baseline"
	"github.com/policylint/policylint/internal/rule"
	"github.com/policylint/policylint/internal/rule/finding"
)

// An issue is a finding of a rule, and in a file, that the flags and the config ask for.
type issue struct {
	finding.Finding
	file        *driver.File
	path        func(ir.Position) string
	fingerprint string
	reason      string           // why it is suppressed, if it is
	shortfall   config.Shortfall // which level hides it, if any
}

// unsuppressed returns the issues that no comment or baseline accepts, whatever their levels.
func unsuppressed(issues []issue) []issue {
	return slices.DeleteFunc(slices.Clone(issues), func(i issue) bool { return i.reason != "" })
}

// open returns the issues that are reported: neither suppressed, nor hidden by a level.
func open(issues []issue) []issue {
	return slices.DeleteFunc(unsuppressed(issues), func(i issue) bool { return i.shortfall != config.NoShortfall })
}

// hidden counts the issues that lower levels would add to the open ones.
func hidden(issues []issue) (n report.Hidden) {
	for _, i := range unsuppressed(issues) {
		switch i.shortfall {
		case config.BelowSeverity:
			n.Severity++
		case config.BelowConfidence:
			n.Confidence++
		}
	}
	return n
}

// triage returns the findings of result and those about its directives, by position.
func (s *session) triage(ctx context.Context, result *driver.Result) []issue {
	issues := slices.Concat(s.flaws(result), s.badDirectives(ctx, result))
	slices.SortStableFunc(issues, func(a, b issue) int {
		return cmp.Or(cmp.Compare(a.file.Path, b.file.Path), a.Pos.Compare(b.Pos))
	})
	return issues
}

// flaws returns what the rules found, each with the reason of the comment that suppresses it.
func (s *session) flaws(result *driver.Result) (issues []issue) {
	reasons := make([]string, len(result.Findings))
	for _, file := range result.Files {
		for _, ignore := range file.Ignores {
			for _, n := range covered(result, file, ignore) {
				reasons[n] = ignore.Reason
			}
		}
	}
	for n, f := range result.Findings {
		if s.reports(f.File, f.Rule) {
			issues = append(issues, issue{Finding: f.Finding, file: f.File, path: f.Path, reason: reasons[n]})
		}
	}
	return s.completed(issues)
}

// covered returns the indexes of the findings that a comment in file suppresses.
func covered(result *driver.Result, file *driver.File, ignore directive.Ignore) []int {
	findings := make([]finding.Finding, len(result.Findings))
	for n, f := range result.Findings {
		if f.Path(ignore.Pos) == file.Path { // two modules may share an import path
			findings[n] = f.Finding
		}
	}
	return ignore.Covers(findings)
}

// reports says whether the user wants findings of a rule in file.
func (s *session) reports(file *driver.File, id string) bool {
	return (s.opts.tests || !file.Test) && (s.opts.generated || !file.Generated) &&
		!file.Config.Disabled(id) && !file.Config.Excluded(file.Path)
}

// completed gives issues their fingerprints and shortfalls. Hidden ones are numbered too, so a level changes no fingerprint.
func (s *session) completed(issues []issue) []issue {
	var fingerprints baseline.Fingerprinter
	for i, issue := range issues {
		issues[i].fingerprint = fingerprints.Next(issue.Finding, s.locate(issue.file.Path, issue.Pos).Source)
		issues[i].shortfall = s.opts.levels.Or(issue.file.Config.Levels).Shortfall(issue.Finding)
	}
	return issues
}

func (s *session) badDirectives(ctx context.Context, result *driver.Result) (issues []issue) {
	for _, file := range result.Files {
		if !s.reports(file, rule.BadDirective) {
			continue
		}
		add := func(at ir.Position, message, remedy string) {
			f := finding.Finding{Rule: rule.BadDirective, Pos: at, Message: message, Remedy: remedy, Severity: rule.SeverityOf(rule.BadDirective)}
			issues = append(issues, issue{Finding: f, file: file})
		}
		for _, bad := range file.BadDirectives {
			add(bad.Pos, bad.Message, "write //policylint:ROLE or //policylint:not ROLE in the comment of the declaration")
		}
		for _, ignore := range file.Ignores {
			if ignore.Problem != "" {
				add(ignore.Pos, ignore.Problem, "write //policylint:ignore RULE reason; as it stands, the comment suppresses nothing")
			} else if s.isStale(ctx, result, file, ignore) {
				add(ignore.Pos, fmt.Sprintf("stale //policylint:ignore: there is no %s finding on this line or the next", ignore.Rule),
					"delete the comment, or move it to the line of the finding")
			}
		}
	}
	return s.completed(issues)
}

func (s *session) isStale(ctx context.Context, result *driver.Result, file *driver.File, ignore directive.Ignore) bool {
	usedIn := func(r *driver.Result) bool { return len(covered(r, file, ignore)) > 0 }
	if file.Config.Disabled(ignore.Rule) || usedIn(result) {
		return false
	}
	full := s.conclusive(ctx, result, file, ignore.Rule)
	return full != nil && !usedIn(full)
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
	if same := fileAt(full, file.Path); same == nil || !same.Settled {
		return nil
	}
	return full
}

// fileAt returns the analysed file at an absolute path, or nil.
func fileAt(result *driver.Result, path string) *driver.File {
	i, ok := slices.BinarySearchFunc(result.Files, path, func(f *driver.File, path string) int { return cmp.Compare(f.Path, path) })
	if !ok {
		return nil
	}
	return result.Files[i]
}
