// Package directive reads the comments that suppress findings.
package directive

import (
	"go/ast"
	"go/token"
	"path/filepath"
	"regexp"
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
func (i Ignore) Suppresses(f finding.Finding) bool {
	return i.Problem == "" && i.Rule == f.Rule &&
		i.Pos.Package == f.Pos.Package && i.Pos.File == f.Pos.File &&
		(i.Pos.Line == f.Pos.Line || i.Pos.Line == f.Pos.Line-1)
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
