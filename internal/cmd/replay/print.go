package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/policylint/policylint/internal/report"
)

func (r *replay) print(o *outcome, w io.Writer) error {
	printLine(w, "%s: %d findings, %d roles, %.1f s", o.Name, len(o.Findings), len(o.Roles), o.Seconds)
	if len(o.LoadErrors) > 0 {
		printLine(w, "  kept with %d load errors", len(o.LoadErrors))
	}
	printErrors(w, o.Errors)
	if r.findings {
		for _, f := range o.Findings {
			printLine(w, "  %s: %s", f, f.Message)
			for _, s := range f.Trace {
				printLine(w, "      %s: %s", s.place, s.Message)
			}
		}
	}
	if r.roles {
		for _, role := range o.Roles {
			printLine(w, "  %s: %s", role, role.Evidence)
		}
	}
	if r.against == "" {
		return nil
	}
	return r.printChanges(o, w)
}

func (r *replay) printChanges(now *outcome, w io.Writer) error {
	before, err := r.saved(now.Name)
	if errors.Is(err, fs.ErrNotExist) {
		printLine(w, "  not in the run %s", r.against)
		return nil
	}
	if err != nil {
		return err
	}
	printLine(w, "  in %s: %d findings, %d roles, %.1f s, %d errors", r.against, len(before.Findings), len(before.Roles), before.Seconds, len(before.Errors))
	printAbsent(w, "- finding", before.Findings, now.Findings)
	printAbsent(w, "+ finding", now.Findings, before.Findings)
	printAbsent(w, "- role", before.Roles, now.Roles)
	printAbsent(w, "+ role", now.Roles, before.Roles)
	return nil
}

// printAbsent prints the items that are not among others.
func printAbsent[T fmt.Stringer](w io.Writer, label string, items, others []T) {
	present := make(map[string]bool)
	for _, other := range others {
		present[other.String()] = true
	}
	for _, item := range items {
		if !present[item.String()] {
			printLine(w, "  %s %s", label, item)
		}
	}
}

func printErrors(w io.Writer, messages []string) {
	for _, message := range messages {
		for line := range strings.SplitSeq(message, "\n") {
			printLine(w, "  error: %s", line)
		}
	}
}

func printLine(w io.Writer, format string, args ...any) {
	fmt.Fprintln(w, report.Printable(fmt.Sprintf(format, args...)))
}
