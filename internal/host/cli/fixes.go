package cli

import (
	"cmp"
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

// changes works out the certain fixes, and counts the issues that they settle.
func (s *session) changes(r review) (changes []textfile.Change, fixed int, err error) {
	byPath := make(map[string][]issue)
	for _, i := range open(r.issues) {
		if i.Fix == nil {
			continue
		}
		// A fix may lie in another file than its finding, such as a generated one.
		if file := r.File(i.path(i.Fix.At)); file != nil && !file.Generated && s.unwanted(file, i.Rule) == byNothing {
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
			if inGap(r.File(path), i.Fix.At.Line) {
				err = errors.New("the code around it does not type-check, so a fix cannot be verified")
			}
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
		changes = append(changes, textfile.Change{Path: path, Before: before, After: after})
	}
	return changes, fixed, nil
}

func inGap(file *driver.File, line int) bool {
	return slices.ContainsFunc(file.Gaps, func(g driver.Gap) bool { return g.First <= line && line <= g.Last })
}

func (s *session) showFixes(r review) error {
	changes, fixed, err := s.changes(r)
	if err != nil {
		return err
	}
	for _, c := range changes {
		name := relative(s.request.Dir, c.Path)
		patch := udiff.Unified("a/"+name, "b/"+name, string(c.Before), string(c.After))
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
	if err := textfile.Apply(changes); err != nil {
		return before, err
	}
	after, err := s.review(ctx)
	if err == nil {
		err = s.newError(before.Result, after.Result)
	}
	if err != nil {
		return before, undo(changes, err)
	}
	s.notef("fixed %s in %s", count(fixed, "finding", "findings"), count(len(changes), "file", "files"))
	return after, nil
}

// newError returns an error that only the second result has. It goes by file,
// since a package that had errors before may have more now, and the config may accept them.
func (s *session) newError(before, after *driver.Result) error {
	for _, file := range after.Files {
		old := cmp.Or(before.File(file.Path), new(driver.File))
		left := slices.Clone(old.Problems)
		for _, problem := range file.Problems {
			i := slices.Index(left, problem)
			if i < 0 {
				return fmt.Errorf("the fixed code does not compile: %s: %s", relative(s.request.Dir, file.Path), problem)
			}
			left = slices.Delete(left, i, i+1)
		}
		if len(file.Gaps) > len(old.Gaps) {
			return fmt.Errorf("the fixed code does not compile: less of %s type-checks", relative(s.request.Dir, file.Path))
		}
	}
	known := slices.Concat(before.Errors, before.Tolerated)
	for _, e := range slices.Concat(after.Errors, after.Tolerated) {
		if !slices.ContainsFunc(known, func(old driver.Error) bool { return old.Package == e.Package }) {
			return fmt.Errorf("the fixed code does not compile: %s", e.Message)
		}
	}
	return nil
}

func undo(changes []textfile.Change, cause error) error {
	if err := textfile.Revert(changes); err != nil {
		// An interrupt is not wrapped, or its message would take the place of this one.
		return fmt.Errorf("%v\nevery fix is still in place; %w", cause, err)
	}
	return fmt.Errorf("%w; no file was changed", cause)
}
