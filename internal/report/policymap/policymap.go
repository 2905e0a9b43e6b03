// Package policymap renders an inventory: as text, JSON, Graphviz dot or a page with a diagram.
package policymap

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/inventory"
	"github.com/policylint/policylint/internal/rule/finding"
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
	Path func(ir.Position) string
}

// Write renders m in one of [Formats]. The order of m's nodes and edges does not affect the output.
func Write(w io.Writer, format string, m Map) error {
	g, err := resolve(m)
	if err != nil {
		return err
	}
	var out bytes.Buffer
	switch format {
	case "text":
		writeText(&out, g)
	case "json":
		err = writeJSON(&out, g)
	case "dot":
		writeDot(&out, g)
	case "html":
		err = writeHTML(&out, g)
	default:
		err = fmt.Errorf("unknown inventory format %q: use one of %s", format, strings.Join(Formats, ", "))
	}
	if err != nil {
		return err
	}
	_, err = out.WriteTo(w)
	return err
}
