package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/host/driver"
	"github.com/policylint/policylint/internal/report"
	"github.com/policylint/policylint/internal/roles/inventory"
)

// reported returns the errors of a result, with those that the config accepts last.
func reported(result *driver.Result) (errs []report.Error) {
	for i, e := range slices.Concat(result.Errors, result.Tolerated) {
		errs = append(errs, report.Error{Package: e.Package, Message: e.Message, Tolerated: i >= len(result.Errors)})
	}
	return errs
}

// gaps says what was not analysed.
func gaps(result *driver.Result) (notes []string) {
	for _, e := range reported(result) {
		notes = append(notes, e.String())
	}
	for _, dir := range result.Excluded {
		notes = append(notes, fmt.Sprintf("skipped the module in %s, since the config excludes it", dir))
	}
	if n := result.Skipped.Linux; n > 0 {
		notes = append(notes, fmt.Sprintf("skipped %s, since GOOS is %s; set GOOS=linux to include Linux code",
			count(n, "Linux-only file", "Linux-only files"), result.Skipped.GOOS))
	}
	if n := result.Skipped.Cgo; n > 0 {
		notes = append(notes, fmt.Sprintf("skipped %s, since cgo is off; set CGO_ENABLED=1, with a C compiler for the target, to include cgo code",
			count(n, "cgo file", "cgo files")))
	}
	return notes
}

func (s *session) noteGaps(result *driver.Result) {
	for _, note := range gaps(result) {
		s.notef("%s", note)
	}
}

// tally says how a run ended.
func tally(r review) string {
	text := count(len(open(r.issues)), "finding", "findings") + leftOut(r.issues)
	if n := len(r.Tolerated); n > 0 {
		text = count(n, "tolerated error", "tolerated errors") + ", " + text
	}
	if len(r.Errors) > 0 {
		return fmt.Sprintf("incomplete analysis: %s, %s so far", count(len(r.Errors), "error", "errors"), text)
	}
	return text
}

// leftOut counts, in parentheses, the issues that are not reported, if there are any.
func leftOut(issues []issue) string {
	var parts []string
	add := func(n int, why string) {
		if n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, why))
		}
	}
	below := hidden(issues)
	add(len(issues)-len(unsuppressed(issues)), "suppressed")
	add(below.Severity, "hidden by severity")
	add(below.Confidence, "more with -confidence low")
	if len(parts) == 0 {
		return ""
	}
	return " (" + strings.Join(parts, ", ") + ")"
}

// coverage says what was checked, so that a run which recognised nothing does not pass for a proof.
func coverage(result *driver.Result) string {
	roles := make(map[inventory.Role]int)
	for _, node := range result.Inventory.Nodes {
		roles[node.Role]++
	}
	packages := count(result.Packages, "package", "packages")
	switch {
	case result.Packages == 0:
		return "no packages were analysed"
	case len(roles) == 0:
		return fmt.Sprintf("no confinement found in %s, so no decisions, installs or tool boundaries to check", packages)
	}
	return fmt.Sprintf("checked %s, %s and %s in %s",
		count(roles[inventory.Decision], "decision", "decisions"),
		count(roles[inventory.Install], "install", "installs"),
		count(roles[inventory.Tool], "tool boundary", "tool boundaries"),
		packages)
}

func count(n int, one, many string) string {
	switch n {
	case 0:
		return "no " + many
	case 1:
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
