// Package directive reads the comments that suppress findings.
package directive

import (
	"go/ast"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/ir/lower"
	"github.com/policylint/policylint/internal/rule"
)

// An Ignore is what a //policylint:ignore comment says about one rule.
type Ignore struct {
	Pos     ir.Position
	Last    int // it covers the lines from its own to this one
	Rule    string
	Reason  string
	Problem string // why the comment is malformed, and so suppresses nothing
}

// Ignores returns the ignore comments in the files of a package, in source order.
//
// One that follows code covers that line. One on a line of its own runs on through the
// comment lines below it, and covers the statement after them, short of any block in it.
func Ignores(fset *token.FileSet, pkgPath string, files []*ast.File) []Ignore {
	var ignores []Ignore
	for _, file := range files {
		code := sync.OnceValue(func() *layout { return layoutOf(fset, file) })
		for _, group := range file.Comments {
			for n, comment := range group.List {
				for _, ignore := range parse(comment.Text) {
					at := lower.Position(fset, comment.Pos())
					ignore.Pos = ir.Position{Package: pkgPath, File: filepath.Base(at.Filename), Line: at.Line, Column: at.Column}
					ignore.Last = at.Line
					if !code().hasCode[at.Line] {
						ignore.Last = code().below(code().line(group.End()))
						ignore.Reason += continuation(group.List[n+1:])
					}
					ignores = append(ignores, ignore)
				}
			}
		}
	}
	return ignores
}

// continuation returns the prose that carries on a reason.
func continuation(comments []*ast.Comment) (text string) {
	for _, comment := range comments {
		line, ok := strings.CutPrefix(comment.Text, "// ")
		if !ok {
			break
		}
		text += " " + strings.TrimSpace(line)
	}
	return text
}

const prefix = "//policylint:ignore"

var (
	// A tab after the slashes marks an example in a doc comment, not a slip.
	attempt = regexp.MustCompile(`^(?:// ?|/\* ?)policylint: ?ignore(?:\s|\*/|$)`)
	// Another linter's directive may share the line.
	earlier = regexp.MustCompile(`^//(?:\w+:\S| ?nolint| ?#nosec).*?\s(// ?policylint: ?ignore(?:\s.*|$))`)
	later   = regexp.MustCompile(`\s//(?:\w+:\S|nolint|#nosec).*`)
	parts   = regexp.MustCompile(`^\s*([^\s,]+(?:\s*,\s*[^\s,]+)*)(.*)`)
)

// parse returns one Ignore for each rule that a comment names.
func parse(comment string) []Ignore {
	if !attempt.MatchString(comment) {
		if match := earlier.FindStringSubmatch(comment); match != nil {
			return parse(match[1])
		}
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
	reason := strings.TrimSpace(later.ReplaceAllString(match[2], ""))
	var ignores []Ignore
	for id := range strings.SplitSeq(match[1], ",") {
		id = strings.TrimSpace(id)
		ignores = append(ignores, Ignore{Rule: id, Reason: reason, Problem: problem(id, reason)})
	}
	return append(ignores, parse(strings.TrimSpace(later.FindString(match[2])))...)
}

func problem(id, reason string) string {
	if _, err := rule.Lookup(id); err != nil {
		return prefix + " names an " + err.Error()
	}
	if id == rule.BadDirective || id == rule.InventoryDrift {
		return prefix + " cannot suppress " + id
	}
	if !strings.ContainsFunc(reason, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
		return prefix + " " + id + " gives no reason"
	}
	if !slices.ContainsFunc(strings.Fields(strings.ReplaceAll(reason, ",", " ")), isProse) {
		return prefix + " " + id + " gives a rule id in place of a reason; separate rules with commas"
	}
	return ""
}

func isProse(word string) bool { return !slices.Contains(rule.IDs(), word) }
