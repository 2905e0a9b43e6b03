package report

import (
	"bufio"
	"fmt"
	"io"
)

// Line writes one line for each finding, as a compiler does, for editors.
func Line(w io.Writer, r Report) error {
	b := bufio.NewWriter(w)
	for _, f := range r.Findings {
		fmt.Fprintln(b, position(f.Location), Printable(OneLine(f.Severity, f.Confidence, f.Message, f.Rule)))
	}
	for _, f := range r.Ignored {
		fmt.Fprintln(b, position(f.Location), "ignored:", Printable(f.title()))
	}
	return b.Flush()
}
