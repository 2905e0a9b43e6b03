// Package atlas renders an inventory: as text, JSON, Graphviz dot or a page with a diagram.
package atlas

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/policylint/policylint/internal/finding"
	"github.com/policylint/policylint/internal/inventory"
)

// Formats lists the formats that [Write] accepts, the default first.
var Formats = []string{"text", "json", "dot", "html"}

// A Map is an inventory together with what is needed to show it.
type Map struct {
	Graph    inventory.Graph
	Findings []finding.Finding

	// Gaps says what was not analysed, so that a saved map does not pass for a complete one.
	Gaps []string

	// Path returns the name under which the file of a position is shown.
	// The html format reads its excerpts from that name, so it must be
	// absolute or relative to the working directory.
	Path func(finding.Position) string
}

// Write renders m in one of [Formats].
func Write(w io.Writer, format string, m Map) error {
	out := bufio.NewWriter(w)
	switch format {
	case "text":
		for _, n := range m.Graph.Nodes {
			fmt.Fprintf(out, "%s %s %s:%d\n\t%s\n", n.Role, n.Name, m.Path(n.Pos), n.Pos.Line, n.Evidence)
		}
	default:
		return fmt.Errorf("unknown inventory format %q: use %s", format, strings.Join(Formats, ", "))
	}
	return out.Flush()
}
