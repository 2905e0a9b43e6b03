package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// Text writes the findings for a person to read, the worst first: the message, a labelled
// excerpt for each step of the trace, and the remedy unless an earlier finding had the same.
func Text(w io.Writer, r Report, colour bool) error {
	p := printer{bufio.NewWriter(w), colour}
	worstFirst := func(a, b Finding) int {
		return cmp.Or(cmp.Compare(b.Severity, a.Severity), cmp.Compare(a.Confidence, b.Confidence))
	}
	given := make(map[[2]string]bool)
	for _, f := range slices.SortedStableFunc(slices.Values(r.Findings), worstFirst) {
		remedy := [2]string{f.Rule, f.Remedy}
		if given[remedy] {
			f.Remedy = ""
		}
		given[remedy] = true
		p.finding(f)
	}
	for _, f := range r.Ignored {
		fmt.Fprintf(p, "%s %s %s\n", p.paint(bold, position(f.Location)), p.paint(faint, "ignored:"), Printable(f.title()))
		fmt.Fprintf(p, "  %s %s\n\n", p.paint(green, "reason:"), Printable(f.Reason))
	}
	return p.Flush()
}

type printer struct {
	*bufio.Writer
	colour bool
}

// A style is the parameter of an ANSI graphics sequence.
type style string

const (
	bold  style = "1"
	faint style = "2"
	red   style = "1;31"
	green style = "1;32"
	cyan  style = "36"
)

func (p printer) paint(s style, text string) string {
	if !p.colour {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

func position(l Location) string {
	return fmt.Sprintf("%s:%d:%d:", Printable(l.File), l.Line, l.Column)
}

func (p printer) finding(f Finding) {
	fmt.Fprintf(p, "%s %s %s\n", p.paint(bold, position(f.Location)), Printable(f.Message), p.paint(red, "("+f.Rule+")"))

	isFlaw := func(s Step) bool { return s.File == f.File && s.Line == f.Line }
	gutter := len(strconv.Itoa(f.Line))
	for _, s := range f.Trace {
		gutter = max(gutter, len(strconv.Itoa(s.Line)))
	}
	if !slices.ContainsFunc(f.Trace, isFlaw) {
		p.excerpt(Step{Location: f.Location}, gutter, red)
	}
	for i, s := range f.Trace {
		fmt.Fprintf(p, "  %s\n", p.paint(faint, fmt.Sprintf("%d. %s:%d", i+1, Printable(s.File), s.Line)))
		if isFlaw(s) {
			p.excerpt(s, gutter, red)
		} else {
			p.excerpt(s, gutter, cyan)
		}
	}
	fmt.Fprintf(p, "  %s\n", p.paint(faint, Levels(f.Severity, f.Confidence)))
	if f.Remedy != "" {
		fmt.Fprintf(p, "  %s %s\n", p.paint(green, "remedy:"), Printable(f.Remedy))
	}
	fmt.Fprintln(p)
}

// excerpt prints the step's line, and its message under the token it is about.
func (p printer) excerpt(s Step, gutter int, marks style) {
	margin := func(number string) string { return "     " + p.paint(faint, fmt.Sprintf("%*s |", gutter, number)) }
	label := Printable(s.Message)
	if strings.TrimSpace(s.Source) != "" {
		line, underline := annotate(s.Location)
		fmt.Fprintf(p, "%s %s\n", margin(strconv.Itoa(s.Line)), line)
		label = strings.TrimRight(underline+" "+label, " ")
	}
	if label != "" {
		fmt.Fprintf(p, "%s %s\n", margin(""), p.paint(marks, label))
	}
}
