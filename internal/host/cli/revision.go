package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/policylint/policylint/internal/host/revision"
	"github.com/policylint/policylint/internal/report/baseline"
	"github.com/policylint/policylint/internal/rule"
)

// hideOld hides the open issues that the revision has too. Drift is never old: the inventory is of the code as it is.
func (s *session) hideOld(ctx context.Context, rev *revision.Revision, issues []issue) error {
	if len(open(issues)) == 0 {
		return nil
	}
	before, dir, err := s.issuesAt(ctx, rev)
	if err != nil {
		return err
	}
	var entries []baseline.Entry
	functions := make(map[string]string) // by fingerprint
	for _, i := range open(before) {
		entries = append(entries, i.entry(dir))
		functions[i.fingerprint] = i.Function
	}
	candidates := s.candidates(issues, s.request.Dir)
	for n, i := range issues {
		candidates[n].Suppressed = !i.isOpen() || i.Rule == rule.InventoryDrift
		candidates[n].Steps = nil // the same release placed both, so no finding has moved along its trace
		functions[i.fingerprint] = i.Function
	}
	old, unused := baseline.Match(entries, candidates, func(baseline.Entry) bool { return true })
	// An edit to the line of a flaw does not make it a new one.
	baseline.Pair(unused, candidates, old, func(e baseline.Entry) string {
		return fmt.Sprintf("%q %q %q %q", e.Rule, e.File, functions[e.Fingerprint], e.Message)
	})
	for n := range issues {
		if old[n] {
			issues[n].hidden = byRevision
		}
	}
	return nil
}

// issuesAt lints a copy of the revision, with the same flags and with its own config and comments.
// It also returns the folder that stood for the working directory.
func (s *session) issuesAt(ctx context.Context, rev *revision.Revision) (_ []issue, dir string, err error) {
	tmp, err := os.MkdirTemp("", "policylint")
	if err != nil {
		return nil, "", err
	}
	defer os.RemoveAll(tmp)
	then := &session{console: s.console, opts: s.opts, request: s.request}
	if then.request.Dir, err = rev.Copy(ctx, tmp); err != nil {
		return nil, "", fmt.Errorf("-new-from-rev: %w", err)
	}
	then.request.Patterns = nil
	for _, pattern := range s.request.Patterns {
		if filepath.IsAbs(pattern) {
			pattern = "./" + relative(s.request.Dir, pattern)
		}
		then.request.Patterns = append(then.request.Patterns, pattern)
	}
	result, err := then.analyse(ctx)
	if ctx.Err() != nil {
		return nil, "", ctx.Err()
	}
	if err != nil {
		s.warnf("%s could not be analysed, so every finding counts as new: %v", s.opts.newFromRev, err)
		return nil, "", nil
	}
	if len(result.Errors) > 0 {
		e := result.Errors[0]
		s.warnf("not all of %s could be analysed, so an old finding may count as new: %s: %s", s.opts.newFromRev, e.Package, e.Message)
	}
	return then.triage(ctx, result), then.request.Dir, nil
}
