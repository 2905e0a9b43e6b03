package cli

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/policylint/policylint/internal/host/driver"
	"github.com/policylint/policylint/internal/report/baseline"
	"github.com/policylint/policylint/internal/rule/finding"
)

func (s *session) writeBaseline(result *driver.Result, issues []issue) (status, error) {
	s.noteGaps(result)
	if len(result.Errors) > 0 {
		return failed, errors.New("the baseline was not written, because the analysis is incomplete")
	}
	var entries []baseline.Entry
	for _, i := range open(issues) {
		entries = append(entries, baseline.Entry{
			Fingerprint: i.fingerprint,
			Rule:        i.Rule,
			File:        relative(s.folderOf(s.opts.writeBaseline), i.file.Path),
			Message:     i.Message,
		})
	}
	if err := baseline.Write(s.opts.writeBaseline, entries); err != nil {
		return failed, err
	}
	s.notef("wrote %s to %s; %s", count(len(entries), "finding", "findings"), s.opts.writeBaseline, coverage(result))
	return clean, nil
}

// accept suppresses the issues that have an entry, and returns the entries that are left over.
// An entry that fits no issue accepts the only one whose trace it fits, as a comment does.
func (s *session) accept(issues []issue, entries []baseline.Entry) (unused []baseline.Entry) {
	if len(entries) == 0 {
		return nil
	}
	placed, traced := make(map[string]*issue), make(map[string][]*issue)
	for n := range issues {
		i := &issues[n]
		placed[i.fingerprint] = i
		for fingerprint := range s.stepFingerprints(i) {
			traced[fingerprint] = append(traced[fingerprint], i)
		}
	}
	const reason = "accepted in the baseline"
	for _, entry := range entries {
		i := placed[entry.Fingerprint]
		if moved := traced[entry.Fingerprint]; i == nil && len(moved) == 1 {
			i = moved[0]
		}
		if i != nil && (i.reason == "" || i.reason == reason) {
			i.reason = reason
		} else {
			unused = append(unused, entry)
		}
	}
	return unused
}

// stepFingerprints returns the fingerprints that i would have if it lay on a step of its trace.
func (s *session) stepFingerprints(i *issue) map[string]bool {
	fingerprints := make(map[string]bool)
	for _, step := range i.Trace {
		moved := finding.Finding{Rule: i.Rule, Pos: step.Pos, Function: step.Function}
		fingerprints[new(baseline.Fingerprinter).Next(moved, s.locate(i.path(step.Pos), step.Pos).Source)] = true
	}
	return fingerprints
}

// noteStaleEntries names the unused entries that no wider run would use either.
func (s *session) noteStaleEntries(ctx context.Context, result *driver.Result, unused []baseline.Entry) {
	flaws := make(map[*driver.Result][]issue)
	isStale := func(entry baseline.Entry) bool {
		path := filepath.Join(s.folderOf(s.opts.baseline), filepath.FromSlash(entry.File))
		file := fileAt(result, path)
		if file == nil {
			_, err := os.Stat(path)
			return errors.Is(err, fs.ErrNotExist) || entry.File == ""
		}
		full := s.conclusive(ctx, result, file, entry.Rule)
		if full == nil {
			return false
		}
		if _, ok := flaws[full]; !ok {
			flaws[full] = s.flaws(full)
		}
		return len(s.accept(flaws[full], []baseline.Entry{entry})) > 0
	}
	stale := slices.DeleteFunc(unused, func(entry baseline.Entry) bool { return !isStale(entry) })
	for _, entry := range stale {
		s.notef("stale baseline entry %s: %s: %s (%s)", entry.Fingerprint, entry.File, entry.Message, entry.Rule)
	}
	if len(stale) > 0 {
		s.notef("remove %s from %s, or write it anew with -write-baseline", count(len(stale), "stale entry", "stale entries"), s.opts.baseline)
	}
}

// folderOf returns the absolute folder of a file that the user named.
func (s *session) folderOf(name string) string {
	if !filepath.IsAbs(name) {
		name = filepath.Join(s.request.Dir, name)
	}
	return filepath.Dir(name)
}
