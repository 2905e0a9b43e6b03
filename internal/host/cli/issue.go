package cli

import (
	"slices"

	"github.com/policylint/policylint/internal/host/driver"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/report"
	"github.com/policylint/policylint/internal/rule/finding"
)

// An issue is a finding, with what the flags, the config and the comments make of it.
type issue struct {
	finding.Finding
	file             *driver.File
	path             func(ir.Position) string
	fingerprint, key string
	reason           string // why it is suppressed, if it is
	hidden           cause
}

// A cause says what, other than a suppression, keeps an issue from being reported.
type cause uint8

const (
	byNothing cause = iota
	byDisable
	byExclude
	byGenerated
	bySeverity
	byConfidence
	byRevision
)

// isWanted reports whether the user asks for the rule in that file at all.
func (c cause) isWanted() bool { return c == byNothing || c >= bySeverity }

func (i issue) isOpen() bool { return i.reason == "" && i.hidden == byNothing }

// open returns the issues that are reported.
func open(issues []issue) []issue {
	return slices.DeleteFunc(slices.Clone(issues), func(i issue) bool { return !i.isOpen() })
}

// hidden counts the issues that are not.
func hidden(issues []issue) (n report.Hidden) {
	counts := map[cause]*int{
		byDisable: &n.Disabled, byExclude: &n.Excluded, byGenerated: &n.Generated,
		bySeverity: &n.Severity, byConfidence: &n.Confidence, byRevision: &n.Old,
	}
	for _, i := range issues {
		if i.reason != "" {
			n.Suppressed++
		} else if i.hidden != byNothing {
			*counts[i.hidden]++
		}
	}
	return n
}
