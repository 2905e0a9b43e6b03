package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/policylint/policylint/internal/config/directive"
	"github.com/policylint/policylint/internal/host/driver"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/rule"
	"github.com/policylint/policylint/internal/rule/finding"
)

// suppressions says how the comments of a result match its findings.
type suppressions struct {
	reasons []string                  // for each finding
	used    map[directive.Ignore]bool // as inFolder gives them
}

// inFolder puts a folder in place of the import path, which two modules may share.
func inFolder(at ir.Position, path string) ir.Position {
	at.Package = filepath.Dir(path)
	return at
}

func (s *session) suppressions(result *driver.Result) *suppressions {
	if known := s.matched[result]; known != nil {
		return known
	}
	var ignores []directive.Ignore
	for _, file := range result.Files {
		for _, ignore := range file.Ignores {
			ignore.Pos = inFolder(ignore.Pos, file.Path)
			ignores = append(ignores, ignore)
		}
	}
	findings := make([]finding.Finding, len(result.Findings))
	for n, f := range result.Findings {
		findings[n] = finding.Finding{Rule: f.Rule, Pos: inFolder(f.Pos, f.File.Path), Trace: slices.Clone(f.Trace)}
		for i, step := range f.Trace {
			findings[n].Trace[i].Pos = inFolder(step.Pos, f.Path(step.Pos))
		}
	}
	reasons, used := directive.Match(ignores, findings)
	m := &suppressions{reasons, make(map[directive.Ignore]bool)}
	for i, ignore := range ignores {
		m.used[ignore] = used[i]
	}
	s.matched[result] = m
	return m
}

func (s *session) badDirectives(ctx context.Context, result *driver.Result) (issues []issue) {
	for _, file := range result.Files {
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
				add(ignore.Pos, fmt.Sprintf("stale //policylint:ignore: there is no %s finding %s", ignore.Rule, extent(ignore)),
					"delete the comment, or move it to the line of the finding")
			}
		}
	}
	return s.classify(issues)
}

func extent(ignore directive.Ignore) string {
	if ignore.Last == ignore.Pos.Line {
		return "on this line"
	}
	return "in the statement below"
}

func (s *session) isStale(ctx context.Context, result *driver.Result, file *driver.File, ignore directive.Ignore) bool {
	ignore.Pos = inFolder(ignore.Pos, file.Path)
	if file.Config.Disabled(ignore.Rule) || s.unwanted(file, rule.BadDirective) != byNothing || s.suppressions(result).used[ignore] {
		return false
	}
	full := s.conclusive(ctx, result, file, ignore.Rule)
	return full != nil && !s.suppressions(full).used[ignore]
}
