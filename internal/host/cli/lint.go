package cli

import (
	"context"
	"os"
	"path/filepath"

	"github.com/policylint/policylint/internal/host/driver"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/report"
	"github.com/policylint/policylint/internal/report/baseline"
)

// A review is an analysis with the user's suppressions and baseline applied.
type review struct {
	*driver.Result
	issues []issue
	unused []baseline.Entry
}

func (s *session) review(ctx context.Context) (r review, err error) {
	var entries []baseline.Entry
	if s.opts.baseline != "" {
		if entries, err = baseline.Read(s.opts.baseline); err != nil {
			return r, err
		}
	}
	if r.Result, err = s.analyse(ctx); err != nil {
		return r, err
	}
	r.issues = s.triage(ctx, r.Result)
	r.unused = s.accept(r.issues, entries)
	return r, ctx.Err()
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
		return s.writeBaseline(r.Result, r.issues)
	case s.opts.diff:
		err = s.showFixes(r)
	default:
		err = s.print(r)
	}
	if err != nil {
		return failed, err
	}

	s.noteStaleEntries(ctx, r.Result, r.unused)
	s.noteGaps(r.Result)
	s.notef("%s; %s", tally(r), coverage(r.Result))
	switch {
	case len(r.Errors) > 0:
		return failed, nil
	case len(open(r.issues)) > 0:
		return found, nil
	}
	return clean, nil
}

func (s *session) print(r review) error {
	out := report.Report{Version: version(), Hidden: hidden(r.issues)}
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
		Reason:      i.reason,
	}
	for _, step := range i.Trace {
		f.Trace = append(f.Trace, report.Step{Location: locate(i.path(step.Pos), step.Pos), Message: step.Message})
	}
	return f
}
