package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/policylint/policylint/internal/rule/finding"
)

// The escapes of workflow commands.
var (
	escapeData     = strings.NewReplacer("%", "%25", "\n", "%0A")
	escapeProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

// GitHub writes one GitHub Actions annotation for each finding and error.
func GitHub(w io.Writer, r Report) error {
	b := bufio.NewWriter(w)
	for _, f := range r.Findings {
		lines := []string{f.title()}
		for i, s := range f.Trace {
			lines = append(lines, fmt.Sprintf("%d. %s:%d: %s", i+1, s.File, s.Line, s.Message))
		}
		lines = append(lines, Levels(f.Severity, f.Confidence))
		if f.Remedy != "" {
			lines = append(lines, "Remedy: "+f.Remedy)
		}
		level := "error"
		if f.Severity == finding.SeverityLow {
			level = "warning"
		}
		command(b, level, properties(f), lines)
	}
	for _, f := range r.Ignored {
		command(b, "notice", properties(f), []string{"ignored: " + f.title(), "Reason: " + f.Reason})
	}
	for _, e := range r.Errors {
		command(b, e.level(), "title=policylint could not analyse everything", strings.Split(e.String(), "\n"))
	}
	for _, warning := range r.Warnings {
		command(b, "notice", "title=policylint", []string{warning})
	}
	return b.Flush()
}

func properties(f Finding) string {
	column := max(f.Column, 1)
	if f.Source != "" {
		column = utf8.RuneCountInString(f.Source[:f.offset()]) + 1
	}
	return fmt.Sprintf("file=%s,line=%d,col=%d,title=policylint %s", escapeProperty.Replace(Printable(f.File)), f.Line, column, f.Rule)
}

func command(w *bufio.Writer, level, properties string, lines []string) {
	fmt.Fprintf(w, "::%s %s::%s\n", level, properties, escapeData.Replace(strings.Join(Convert(lines, Printable), "\n")))
}
