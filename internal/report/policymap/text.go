package policymap

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/policylint/policylint/internal/report"
	"github.com/policylint/policylint/internal/roles/inventory"
)

// writeText gives each node two lines: where and what it is, then the evidence and its edges.
func writeText(out *bytes.Buffer, g *graph) {
	line := func(format string, args ...any) {
		fmt.Fprintln(out, report.Printable(fmt.Sprintf(format, args...)))
	}
	for _, n := range g.Nodes {
		line("%s: %s %s%s", n.Place, n.Role, n.Name, bracketed(n.Rules()))
		line("    %s", strings.Join(append([]string{n.Evidence}, clauses(n)...), "; "))
	}
	for _, n := range g.Candidates {
		line("%s: candidate %s %s", n.Place, n.Role, n.Name)
		line("    %s", n.Evidence)
	}
}

func bracketed(words []string) string {
	if len(words) == 0 {
		return ""
	}
	return " [" + strings.Join(words, ", ") + "]"
}

// clauses words each edge once, at its decision or its install.
func clauses(n *node) []string {
	if n.Role != inventory.Decision && n.Role != inventory.Install {
		return nil
	}
	var clauses []string
	for _, r := range n.Relations() {
		names := report.Convert(r.Nodes, func(n *node) string { return n.Name })
		clauses = append(clauses, r.Verb+" "+strings.Join(names, ", "))
	}
	if lapse := n.Lapse(); lapse != "" {
		clauses = append(clauses, lapse)
	}
	return clauses
}
