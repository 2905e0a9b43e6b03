package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/host/driver"
	"github.com/policylint/policylint/internal/report"
)

// reported returns the errors of a result, with those that the config accepts last.
func reported(result *driver.Result) (errs []report.Error) {
	for i, e := range slices.Concat(result.Errors, result.Tolerated) {
		errs = append(errs, report.Error{Package: e.Package, Message: e.Message, Tolerated: i >= len(result.Errors)})
	}
	return errs
}

func (s *session) omitted(r review) report.Omitted {
	o := report.Omitted{Hidden: hidden(r.issues), Partial: r.Partial}
	counts := map[driver.SkipReason]*int{driver.ByTag: &o.Skipped.Tag, driver.ByPlatform: &o.Skipped.Platform, driver.ByCgo: &o.Skipped.Cgo}
	for _, file := range r.Skipped {
		*counts[file.Reason]++
		o.Skipped.Files = append(o.Skipped.Files, relative(s.request.Dir, file.Path))
	}
	return o
}

// warnings says what a run leaves out without failing.
func (s *session) warnings(result *driver.Result) []string {
	notes := slices.Clone(s.warned)
	for _, dir := range result.Excluded {
		notes = append(notes, fmt.Sprintf("skipped the module in %s, since the config excludes it", dir))
	}
	notes = append(notes, s.skipNotes(result.Skipped)...)
	if result.Partial && result.Packages > 0 {
		notes = append(notes, "only a part of the module was analysed, so a flaw or an entry point that needs the rest cannot show; lint ./... for those")
	}
	for _, u := range s.unmatched(result) {
		if inventoryPath(u.file.Config) == "" { // otherwise it is a finding
			notes = append(notes, fmt.Sprintf("%s: %s", relative(s.request.Dir, u.file.Path), u.Message))
		}
	}
	return notes
}

// skipNotes gives one note for each way to bring skipped files back.
func (s *session) skipNotes(skipped []driver.Skipped) (notes []string) {
	type group struct{ kind, why string }
	var order []group
	files := make(map[group][]string)
	for _, file := range skipped {
		g := group{"file", " for other platforms, which -platforms would include"}
		switch {
		case file.Reason == driver.ByTag:
			g.why = " by the build tags " + strings.Join(file.Tags, ", ") + ", which -tags sets"
		case file.NeedsCgo:
			g = group{"cgo file", ", since cgo is off; set CGO_ENABLED=1, with a C compiler for the target, to include cgo code"}
		case file.Reason == driver.ByCgo:
			g.why = " for builds without cgo, which CGO_ENABLED=0 would include"
		case file.GOOS != "":
			g = group{"Linux-only file", ", since GOOS is " + file.GOOS + "; set GOOS=linux to include Linux code"}
		}
		if files[g] == nil {
			order = append(order, g)
		}
		files[g] = append(files[g], relative(s.request.Dir, file.Path))
	}
	for _, g := range order {
		notes = append(notes, fmt.Sprintf("skipped %s%s (first: %s)", count(len(files[g]), g.kind, g.kind+"s"), g.why, files[g][0]))
	}
	return notes
}

// gaps says what was not analysed.
func (s *session) gaps(result *driver.Result) (notes []string) {
	for _, e := range reported(result) {
		notes = append(notes, e.String())
	}
	return append(notes, s.warnings(result)...)
}

func (s *session) noteGaps(result *driver.Result) {
	for _, note := range s.gaps(result) {
		s.notef("%s", note)
	}
}
