package cli

import (
	"fmt"
	"strings"

	"github.com/policylint/policylint/internal/host/driver"
	"github.com/policylint/policylint/internal/roles/inventory"
)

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
	n := hidden(issues)
	add(n.Suppressed, "suppressed")
	add(n.Old, "not new")
	add(n.Disabled, "hidden by disable")
	add(n.Excluded, "hidden by exclude")
	add(n.Generated, "in generated files")
	add(n.Severity, "hidden by severity")
	add(n.Confidence, "more with -confidence low")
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
	skipped := ""
	if n := len(result.Skipped); n > 0 {
		skipped = "; " + count(n, "file", "files") + " skipped"
	}
	switch {
	case result.Packages == 0:
		return "no packages were analysed" + skipped
	case len(roles) == 0:
		return fmt.Sprintf("no confinement found in %s, so no decisions, installs or tool boundaries to check", packages) + skipped
	}
	return fmt.Sprintf("checked %s, %s and %s in %s",
		count(roles[inventory.Decision], "decision", "decisions"),
		count(roles[inventory.Install], "install", "installs"),
		count(roles[inventory.Tool], "tool boundary", "tool boundaries"),
		packages) + skipped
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
