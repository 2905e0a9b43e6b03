package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"github.com/policylint/policylint/internal/host/driver"
	"github.com/policylint/policylint/internal/report"
	"github.com/policylint/policylint/internal/report/fix"
	"github.com/policylint/policylint/internal/text/textfile"
)

// A change is the content of a file before and after its fixes.
type change struct {
	path          string
	before, after []byte
}

// changes works out the certain fixes, and counts the issues that they settle.
func (s *session) changes(r review) (changes []change, fixed int, err error) {
	byPath := make(map[string][]issue)
	for _, i := range open(r.issues) {
		if i.Fix == nil {
			continue
		}
		// A fix may lie in another file than its finding, such as a generated one.
		if file := fileAt(r.Result, i.path(i.Fix.At)); file != nil && !file.Generated && s.reports(file, i.Rule) {
			byPath[file.Path] = append(byPath[file.Path], i)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		before, err := os.ReadFile(path)
		if err != nil {
			return nil, 0, err
		}
		var all []fix.Edit
		for _, i := range byPath[path] {
			edits, err := fix.Edits(*i.Fix, before)
			if err != nil {
				s.notef("%s:%d: %s needs a fix by hand: %v", relative(s.request.Dir, path), i.Fix.At.Line, i.Rule, err)
				continue
			}
			all = append(all, edits...)
			fixed++
		}
		if len(all) == 0 {
			continue
		}
		after, err := fix.Apply(before, all)
		if err != nil {
			return nil, 0, fmt.Errorf("%s: %w", relative(s.request.Dir, path), err)
		}
		changes = append(changes, change{path, before, after})
	}
	return changes, fixed, nil
}

func (s *session) showFixes(r review) error {
	changes, fixed, err := s.changes(r)
	if err != nil {
		return err
	}
	for _, c := range changes {
		name := relative(s.request.Dir, c.path)
		patch := udiff.Unified("a/"+name, "b/"+name, string(c.before), string(c.after))
		// Only a patch that goes to a file or a pipe has to keep every byte.
		if isTerminal(s.stdout) {
			patch = report.PrintableLines(patch)
		}
		if _, err := io.WriteString(s.stdout, patch); err != nil {
			return err
		}
	}
	if left := len(open(r.issues)) - fixed; left > 0 {
		s.notef("there is no certain fix for %s; run without -diff to see all", count(left, "finding", "findings"))
	}
	return nil
}

// applyFixes rewrites the files and reviews them again. Fixes are worked out
// from syntax alone, so if the result does not compile they are all undone.
func (s *session) applyFixes(ctx context.Context, before review) (review, error) {
	changes, fixed, err := s.changes(before)
	if err != nil || len(changes) == 0 {
		return before, err
	}
	for i, c := range changes {
		if err := textfile.Replace(c.path, c.after); err != nil {
			return before, undo(changes[:i], err)
		}
	}
	after, err := s.review(ctx)
	if err != nil {
		return before, undo(changes, err)
	}
	for _, e := range after.Errors {
		if !slices.ContainsFunc(before.Errors, func(old driver.Error) bool { return old.Package == e.Package }) {
			return before, undo(changes, fmt.Errorf("the fixed code does not compile: %s", e.Message))
		}
	}
	s.notef("fixed %s in %s", count(fixed, "finding", "findings"), count(len(changes), "file", "files"))
	return after, nil
}

func undo(changes []change, cause error) error {
	var failures error
	for _, c := range changes {
		failures = errors.Join(failures, textfile.Replace(c.path, c.before))
	}
	if failures != nil {
		return fmt.Errorf("%w\nsome fixes could not be undone: %w", cause, failures)
	}
	return fmt.Errorf("%w; no file was changed", cause)
}
