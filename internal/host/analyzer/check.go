package analyzer

import (
	"cmp"
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/rule/check"
	"github.com/policylint/policylint/internal/rule/finding"
)

// Check links pkgs, which are sorted by [Rank], and runs the rules of passes.
// An error means that the analysis is incomplete; the result still holds.
func Check(passes []*analysis.Analyzer, pkgs []*ir.Package, opts check.Options) (_ check.Result, err error) {
	defer recoverInto(&err)
	return check.Run(pkgs, Rules(passes), opts)
}

// Rules returns the rules of passes.
func Rules(passes []*analysis.Analyzer) (rules []check.Rule) {
	for _, a := range passes {
		rules = append(rules, rulesOf[a.Name]...)
	}
	return rules
}

// A Site identifies a finding among those of all the programs that link its code.
type Site struct {
	Rule string
	Line ir.Position // without a column
}

// SiteOf returns the site of f.
func SiteOf(f finding.Finding) Site {
	return Site{f.Rule, f.Pos.WholeLine()}
}

// Compare orders sites by position and rule.
func (s Site) Compare(t Site) int {
	return cmp.Or(s.Line.Compare(t.Line), cmp.Compare(s.Rule, t.Rule))
}

// recoverInto, when deferred, turns a panic into an error.
func recoverInto(err *error) {
	if p := recover(); p != nil {
		*err = fmt.Errorf("internal error: %v", p)
	}
}
