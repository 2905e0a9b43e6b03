package policymap

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/policylint/policylint/internal/report"
)

func writeDot(out *bytes.Buffer, g *graph) {
	out.WriteString("digraph policy {\n\trankdir=LR\n")
	out.WriteString("\tnode [shape=box, style=\"rounded,filled\", fontname=Helvetica]\n\tedge [fontname=Helvetica]\n")
	if len(g.Gaps) > 0 {
		fmt.Fprintf(out, "\tlabel=%s\n", dotLines(append([]string{"Incomplete:"}, g.Gaps...)...))
	}
	for _, n := range g.Nodes {
		label := dotLines(string(n.Role), n.Name, n.Place.String())
		fmt.Fprintf(out, "\tn%d [label=%s, tooltip=%s, fillcolor=%q]\n", n.Index, label, dotLines(n.Evidence), n.Style.Colour)
	}
	for _, e := range g.Edges {
		if e.From.Style.column < e.To.Style.column {
			fmt.Fprintf(out, "\tn%d -> n%d [label=%q]\n", e.From.Index, e.To.Index, e.Relation)
		} else { // drawn from its head, which keeps the roles in their columns
			fmt.Fprintf(out, "\tn%d -> n%d [label=%q, dir=back]\n", e.To.Index, e.From.Index, e.Relation)
		}
	}
	for _, f := range g.Flaws {
		label := dotLines(f.Rule, f.Place.String())
		fmt.Fprintf(out, "\tf%d [label=%s, tooltip=%s, shape=note, color=red, fillcolor=white]\n", f.Index, label, dotLines(f.Message, f.Levels()))
		for _, n := range f.Nodes {
			fmt.Fprintf(out, "\tn%d -> f%d [style=dashed, color=red, dir=none]\n", n.Index, f.Index)
		}
	}
	out.WriteString("}\n")
}

// Graphviz expands backslash sequences and HTML entities even within quotes.
var dotEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, `&`, `&amp;`)

// dotLines quotes lines as one dot string.
func dotLines(lines ...string) string {
	escaped := report.Convert(lines, func(s string) string { return dotEscaper.Replace(report.Printable(s)) })
	return `"` + strings.Join(escaped, `\n`) + `"`
}
