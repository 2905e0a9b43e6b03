// Package directive reads the comments that suppress findings.
package directive

import (
	"go/ast"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/ir/lower"
	"github.com/policylint/policylint/internal/rule"
	"github.com/policylint/policylint/internal/rule/finding"
)

// An Ignore is what a //policylint:ignore comment says about one rule.
type Ignore struct {
	Pos     ir.Position
	Rule    string
	Reason  string
	Problem string // why the comment is malformed, and so suppresses nothing
}

// Suppresses reports whether the comment is well formed, names the rule of f,
// and stands on the line of f or the line above.
func (i Ignore) Suppresses(f finding.Finding) bool { return i.marks(f.Rule, f.Pos) }

// Covers returns the indexes of the findings that the comment suppresses. If none is on its line,
// it covers the only finding whose trace is, so that it outlasts a release that moves the finding.
func (i Ignore) Covers(findings []finding.Finding) []int {
	var placed, traced []int
	for n, f := range findings {
		if i.Suppresses(f) {
			placed = append(placed, n)
		} else if slices.ContainsFunc(f.Trace, func(s finding.Step) bool { return i.marks(f.Rule, s.Pos) }) {
			traced = append(traced, n)
		}
	}
	if len(placed) == 0 && len(traced) == 1 {
		return traced
	}
	return placed
}

func (i Ignore) marks(id string, at ir.Position) bool {
	return i.Problem == "" && i.Rule == id &&
		i.Pos.Package == at.Package && i.Pos.File == at.File &&
		(i.Pos.Line == at.Line || i.Pos.Line == at.Line-1)
}

// Ignores returns the ignore comments in the files of a package, in source order.
func Ignores(fset *token.FileSet, pkgPath string, files []*ast.File) []Ignore {
	var ignores []Ignore
	for _, file := range files {
		for _, group := range file.Comments {
			for _, comment := range group.List {
				for _, ignore := range parse(comment.Text) {
					at := lower.Position(fset, comment.Pos())
					ignore.Pos = ir.Position{Package: pkgPath, File: filepath.Base(at.Filename), Line: at.Line, Column: at.Column}
					ignores = append(ignores, ignore)
				}
			}
		}
	}
	return ignores
}

const prefix = "//policylint:ignore"

var (
	// A tab after the slashes marks an example in a doc comment, not a slip.
	attempt = regexp.MustCompile(`^(?:// ?|/\* ?)policylint: ?ignore(?:\s|\*/|$)`)
	parts   = regexp.MustCompile(`^\s*([^\s,]+(?:\s*,\s*[^\s,]+)*)(.*)`)
)

// parse returns one Ignore for each rule that a comment names.
func parse(comment string) []Ignore {
	if !attempt.MatchString(comment) {
		return nil
	}
	rest, exact := strings.CutPrefix(comment, prefix)
	if !exact {
		return []Ignore{{Problem: "the directive must start with exactly " + prefix}}
	}
	match := parts.FindStringSubmatch(rest)
	if match == nil {
		return []Ignore{{Problem: prefix + " needs a rule id and a reason"}}
	}
	reason := strings.TrimSpace(match[2])
	var ignores []Ignore
	for id := range strings.SplitSeq(match[1], ",") {
		id = strings.TrimSpace(id)
		ignores = append(ignores, Ignore{Rule: id, Reason: reason, Problem: problem(id, reason)})
	}
	return ignores
}

func problem(id, reason string) string {
	if _, err := rule.Lookup(id); err != nil {
		return prefix + " names an " + err.Error()
	}
	if id == rule.BadDirective {
		return prefix + " cannot suppress " + id
	}
	if !strings.ContainsFunc(reason, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
		return prefix + " " + id + " gives no reason"
	}
	return ""
}
