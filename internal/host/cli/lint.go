package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/host/driver"
	"github.com/policylint/policylint/internal/host/revision"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/report"
	"github.com/policylint/policylint/internal/report/baseline"
)

// A review is an analysis with the user's suppressions and baseline applied.
type review struct {
	*driver.Result
	issues    []issue
	baselines []*baselineFile
}

func (s *session) review(ctx context.Context) (r review, err error) {
	// Whatever the flags name is read first, so that a slip does not cost an analysis.
	if s.opts.baseline != "" {
		a, err := s.readBaseline(s.opts.baseline)
		if err != nil {
			return r, err
		}
		r.baselines = append(r.baselines, a)
	}
	var rev *revision.Revision
	if s.opts.newFromRev != "" {
		if rev, err = revision.Find(ctx, s.request.Dir, s.opts.newFromRev); err != nil {
			return r, fmt.Errorf("-new-from-rev: %w", err)
		}
	}
	if r.Result, err = s.analyse(ctx); err != nil {
		return r, err
	}
	if s.opts.baseline == "" && s.opts.writeBaseline == "" {
		if r.baselines, err = s.configuredBaselines(r.Result); err != nil {
			return r, err
		}
	}
	r.issues = s.triage(ctx, r.Result)
	for _, a := range r.baselines {
		a.unused = s.accept(r.Result, r.issues, a)
	}
	if rev != nil {
		err = s.hideOld(ctx, rev, r.issues)
	}
	return r, cmp.Or(ctx.Err(), err)
}

func (s *session) lint(ctx context.Context) (status, error) {
	if s.opts.writeBaseline != "" {
		if err := baseline.CheckTarget(s.opts.writeBaseline); err != nil {
			return failed, err
		}
	}
	r, err := s.review(ctx)
	if err == nil && s.opts.fix && !s.opts.diff {
		r, err = s.applyFixes(ctx, r)
	}
	switch {
	case err != nil:
		return failed, err
	case s.opts.writeBaseline != "":
		return s.writeBaseline(r)
	case s.opts.diff:
		err = s.showFixes(r)
	default:
		err = s.print(r)
	}
	if err != nil {
		return failed, err
	}

	for _, a := range r.baselines {
		s.noteStaleEntries(ctx, r.Result, a)
	}
	s.noteGaps(r.Result)
	s.noteUnknownCommand(r.Result)
	s.notef("%s; %s", tally(r), coverage(r.Result))
	switch {
	case len(r.Errors) > 0:
		return failed, nil
	case len(open(r.issues)) > 0:
		return found, nil
	}
	return clean, nil
}

// noteUnknownCommand explains a load error of the first operand, if that is a bare word such as "lint" or "invntory".
// It cannot be refused beforehand, since a module's path may be one word too.
func (s *session) noteUnknownCommand(result *driver.Result) {
	if len(s.opts.args) == 0 || strings.ContainsAny(s.opts.args[0], "./") {
		return
	}
	word := s.opts.args[0]
	if slices.ContainsFunc(result.Errors, func(e driver.Error) bool { return e.Package == word }) {
		s.notef("%q was taken for a package; the commands are: %s", word, strings.Join(subcommands, ", "))
	}
}

func (s *session) print(r review) error {
	out := report.Report{Version: version(), Omitted: s.omitted(r), Warnings: s.warnings(r.Result)}
	if isAbsent(filepath.Join(s.request.Dir, "go.mod")) && isAbsent(filepath.Join(s.request.Dir, ".git")) {
		out.Root = filepath.ToSlash(s.request.Dir)
	}
	if s.opts.showIgnored {
		out.Ignored = []report.Finding{}
	}
	for _, i := range open(r.issues) {
		out.Findings = append(out.Findings, s.present(i))
	}
	for _, i := range r.issues {
		if s.opts.showIgnored && i.reason != "" {
			out.Ignored = append(out.Ignored, s.present(i))
		}
	}
	out.Errors = reported(r.Result)
	switch s.opts.format {
	case "json":
		return report.JSON(s.stdout, out)
	case "sarif":
		return report.SARIF(s.stdout, out)
	case "line":
		return report.Line(s.stdout, out)
	case "github":
		return report.GitHub(s.stdout, out)
	}
	return report.Text(s.stdout, out, s.colour())
}

func (s *session) present(i issue) report.Finding {
	locate := func(path string, at ir.Position) report.Location {
		l := s.locate(path, at)
		// GitHub attaches an annotation by its path in the repository, wherever the step ran.
		if root := os.Getenv("GITHUB_WORKSPACE"); s.opts.format == "github" && root != "" && filepath.IsLocal(relative(root, path)) {
			l.File = relative(root, path)
		}
		return l
	}
	f := report.Finding{
		Location:    locate(i.file.Path, i.Pos),
		Rule:        i.Rule,
		Severity:    i.Severity,
		Confidence:  i.Confidence,
		Message:     i.Message,
		Remedy:      i.Remedy,
		Fingerprint: i.fingerprint,
		Key:         i.key,
		Reason:      i.reason,
	}
	for _, step := range i.Trace {
		f.Trace = append(f.Trace, report.Step{Location: locate(i.path(step.Pos), step.Pos), Message: step.Message})
	}
	return f
}
