package cli

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/policylint/policylint/internal/host/driver"
	"github.com/policylint/policylint/internal/report/baseline"
	"github.com/policylint/policylint/internal/rule"
	"github.com/policylint/policylint/internal/rule/finding"
)

// A baselineFile is a baseline, with the entries that no finding has matched.
type baselineFile struct {
	name    string // as the user knows it
	dir     string // absolute
	entries []baseline.Entry
	unused  []baseline.Entry
}

// entry returns the issue as a baseline in the absolute folder dir holds it.
func (i issue) entry(dir string) baseline.Entry {
	return baseline.Entry{Fingerprint: i.fingerprint, Key: i.key, Rule: i.Rule, File: relative(dir, i.file.Path), Message: i.Message}
}

func (s *session) writeBaseline(r review) (status, error) {
	s.noteGaps(r.Result)
	if len(r.Errors) > 0 {
		return failed, errors.New("the baseline was not written, because the analysis is incomplete")
	}
	var entries []baseline.Entry
	for _, i := range open(r.issues) {
		if i.Rule != rule.InventoryDrift { // only the inventory accepts that
			entries = append(entries, i.entry(filepath.Dir(s.abs(s.opts.writeBaseline))))
		}
	}
	if err := baseline.Write(s.opts.writeBaseline, entries); err != nil {
		return failed, err
	}
	s.notef("wrote %s to %s%s; %s", count(len(entries), "finding", "findings"), s.opts.writeBaseline, leftOut(r.issues), coverage(r.Result))
	return clean, nil
}

func (s *session) readBaseline(name string) (*baselineFile, error) {
	entries, err := baseline.Read(name)
	return &baselineFile{name: name, dir: filepath.Dir(s.abs(name)), entries: entries}, err
}

// configuredBaselines reads the baselines that the configs of a result name.
func (s *session) configuredBaselines(result *driver.Result) (all []*baselineFile, err error) {
	seen := map[string]bool{"": true}
	for _, file := range result.Files {
		if path := file.Config.BaselinePath(); !seen[path] {
			seen[path] = true
			a, err := s.readBaseline(relative(s.request.Dir, path))
			if err != nil {
				return nil, err
			}
			all = append(all, a)
		}
	}
	return all, nil
}

// accept suppresses the issues that a has an entry for, and returns the entries that are left over.
func (s *session) accept(result *driver.Result, issues []issue, a *baselineFile) (unused []baseline.Entry) {
	// A finding in a file that was not analysed may still be there.
	mayHaveMoved := func(e baseline.Entry) bool { return result.File(a.path(e)) != nil || isAbsent(a.path(e)) }
	matched, unused := baseline.Match(a.entries, s.candidates(issues, a.dir), mayHaveMoved)
	for n := range issues {
		if matched[n] {
			issues[n].reason = "accepted in the baseline"
		}
	}
	return unused
}

func (a *baselineFile) path(e baseline.Entry) string {
	return filepath.Join(a.dir, filepath.FromSlash(e.File))
}

func isAbsent(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// candidates returns one for each issue, as seen from the absolute folder dir.
func (s *session) candidates(issues []issue, dir string) []baseline.Candidate {
	all := make([]baseline.Candidate, len(issues))
	for n, i := range issues {
		all[n] = baseline.Candidate{Entry: i.entry(dir), Suppressed: i.reason != "" || i.Rule == rule.InventoryDrift}
		if !i.hidden.isWanted() {
			continue // it has no fingerprint
		}
		for _, step := range i.Trace {
			moved := finding.Finding{Rule: i.Rule, Pos: step.Pos, Function: step.Function}
			all[n].Steps = append(all[n].Steps, new(baseline.Fingerprinter).Next(moved, s.locate(i.path(step.Pos), step.Pos).Source))
		}
	}
	return all
}

// noteStaleEntries names the unused entries that no wider run would use either.
func (s *session) noteStaleEntries(ctx context.Context, result *driver.Result, a *baselineFile) {
	unusedIn := map[*driver.Result]map[baseline.Entry]bool{result: setOf(a.unused)}
	isStale := func(entry baseline.Entry) bool {
		file := result.File(a.path(entry))
		if file == nil {
			return isAbsent(a.path(entry)) || entry.File == ""
		}
		full := s.conclusive(ctx, result, file, entry.Rule)
		if _, ok := unusedIn[full]; !ok && full != nil {
			unusedIn[full] = setOf(s.accept(full, s.flaws(full), a))
		}
		return unusedIn[full][entry]
	}
	stale := 0
	for _, entry := range a.unused {
		if isStale(entry) {
			stale++
			s.notef("stale baseline entry %s: %s: %s (%s)", entry.Fingerprint, entry.File, entry.Message, entry.Rule)
		}
	}
	if stale > 0 {
		s.notef(`if the flaw is fixed, remove %s from %s; if not, "policylint why FILE:LINE" says how it was lost`,
			count(stale, "stale entry", "stale entries"), a.name)
	}
}

func setOf(entries []baseline.Entry) map[baseline.Entry]bool {
	set := make(map[baseline.Entry]bool, len(entries))
	for _, entry := range entries {
		set[entry] = true
	}
	return set
}
