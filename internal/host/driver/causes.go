package driver

import (
	"fmt"
	"slices"
	"strings"
)

// A cause is one reason why code did not load, however many packages it affects.
type cause struct {
	subject  string // an import path, or the folder of a module
	messages []string
	fatal    bool // the config does not accept all of it

	importers       []string // of what is missing, or of a broken dependency
	skipped, opaque []string // functions and variables
}

// listed is how many messages or names an error spells out.
const listed = 5

func (c *cause) String() string {
	lines := slices.Clone(c.messages[:min(len(c.messages), listed)])
	if more := len(c.messages) - listed; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	if slices.ContainsFunc(c.messages, asksForNewerGo) {
		lines = append(lines, "put that Go or a later one on the PATH, and rebuild policylint with it: \"go install ./cmd/policylint\" in its clone")
	}
	add := func(label string, names []string) {
		names = slices.Compact(slices.Sorted(slices.Values(names)))
		if more := len(names) - listed; more > 0 {
			lines = append(lines, fmt.Sprintf("%s %s and %d more", label, strings.Join(names[:listed], ", "), more))
		} else if len(names) > 0 {
			lines = append(lines, label+" "+strings.Join(names, ", "))
		}
	}
	add("what is missing counts as an unmodelled library in", slices.Concat(c.importers, c.opaque))
	add("skipped", c.skipped)
	return strings.Join(lines, "\n")
}

// asksForNewerGo recognises the words of the go command and of the type checker.
func asksForNewerGo(message string) bool {
	return strings.Contains(message, "requires go >= ") || strings.Contains(message, "requires newer Go version")
}
