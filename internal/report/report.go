// Package report writes a run's findings in each format of the command.
package report

import (
	"fmt"

	"github.com/policylint/policylint/internal/rule/finding"
)

// A Report is the outcome of a run, sorted and ready to print.
type Report struct {
	Version  string // of policylint
	Root     string // the absolute folder that paths start at, if it is not the root of the project
	Findings []Finding
	Ignored  []Finding // nil unless suppressed findings were asked for
	Omitted
	Warnings []string // they fail nothing
	Errors   []Error
}

// A Finding is a flaw, placed in the user's files.
type Finding struct {
	Location
	Rule        string
	Severity    finding.Severity
	Confidence  finding.Confidence
	Message     string // without the rule id
	Trace       []Step
	Remedy      string
	Fingerprint string
	Key         string // unlike the fingerprint, it survives a rename or a move
	Reason      string // why it is suppressed, if it is
}

// title is the message as every host shows it.
func (f Finding) title() string { return fmt.Sprintf("%s (%s)", f.Message, f.Rule) }

// A Step is one stop of a trace.
type Step struct {
	Location
	Message string
}

// A Location is a place in a file, with the text of its line.
type Location struct {
	File   string // with forward slashes
	Line   int
	Column int    // in bytes, from 1
	Source string // empty if the file cannot be read
}

// offset returns the index in Source that Column stands for.
func (l Location) offset() int { return min(max(l.Column-1, 0), len(l.Source)) }

// An Error says why a package was not analysed in full.
type Error struct {
	Package string `json:"package"`
	Message string `json:"message"`

	Tolerated bool `json:"tolerated,omitempty"` // the config accepts it, so it fails nothing
}

// level is how SARIF and GitHub rank the error.
func (e Error) level() string {
	if e.Tolerated {
		return "warning"
	}
	return "error"
}

func (e Error) String() string {
	if e.Tolerated {
		return e.Package + " (tolerated): " + e.Message
	}
	if e.Package == "" {
		return e.Message
	}
	return e.Package + ": " + e.Message
}
