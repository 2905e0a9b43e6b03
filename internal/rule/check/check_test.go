package check_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/rule/check"
	"github.com/policylint/policylint/internal/rule/finding"
	"github.com/policylint/policylint/internal/testutil/programtest"
)

func load(t *testing.T) []*ir.Package { return programtest.Link(t, "./testdata/egress").Lowered }

// reporting returns a rule that reports the findings, all at one place.
func reporting(findings ...finding.Finding) check.Rule {
	var ids []string
	for _, f := range findings {
		ids = append(ids, f.Rule)
	}
	return check.NewRule(func(s *check.Subject) {
		for _, f := range findings {
			s.Report(s.Funcs[0].Values[0], f)
		}
	}, ids...)
}

func expect(t *testing.T, v check.Result, want ...string) {
	t.Helper()
	var got []string
	for _, f := range v.Findings {
		got = append(got, fmt.Sprintf("%s %s %s", f.Rule, f.Severity, f.Confidence))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLevels(t *testing.T) {
	v, err := check.Run(load(t), []check.Rule{reporting(
		finding.Finding{Rule: "key-env", Confidence: finding.ConfidenceLow},
		finding.Finding{Rule: "key-pid", Confidence: finding.ConfidenceLow},
		finding.Finding{Rule: "key-pid"},
		finding.Finding{Rule: "ledger-late", Severity: finding.SeverityHigh},
		finding.Finding{Rule: "ledger-missing", Severity: finding.SeverityLow},
		finding.Finding{Rule: "swap-race", Severity: finding.SeverityLow},
		finding.Finding{Rule: "swap-race"},
	)}, check.Options{})
	if err != nil {
		t.Fatal(err)
	}
	expect(t, v, "key-env high low", "key-pid high high", "ledger-late medium high", "ledger-missing low high", "swap-race medium high")
}

func TestDisablingIsTheWayPastABudget(t *testing.T) {
	oneLongSearch := func(s *check.Subject) {
		for b := s.NewBudget(s.Funcs[0]); b.Spend(1000); {
		}
	}
	endlessSearches := func(s *check.Subject) {
		for {
			oneLongSearch(s)
		}
	}
	pkgs := load(t)
	rules := []check.Rule{
		check.NewRule(oneLongSearch, "key-fd", "key-env"),
		reporting(finding.Finding{Rule: "policy-file"}),
		check.NewRule(endlessSearches, "swap-race"),
	}
	for disabled, advice := range map[string]string{
		"":                         "disable: [key-env, key-fd, swap-race]",
		"key-fd swap-race":         "disable: [key-env, key-fd]",
		"key-fd key-env":           "disable: [swap-race]",
		"key-fd key-env swap-race": "",
	} {
		v, err := check.Run(pkgs, rules, check.Options{Disabled: strings.Fields(disabled)})
		expect(t, v, "policy-file high high")
		if errors.Is(err, valueflow.ErrExhausted) != (advice != "") || !strings.Contains(fmt.Sprint(err), advice) {
			t.Errorf("with %q disabled: got %v, want the advice %q", disabled, err, advice)
		}
	}
}

func TestARuleReportsOnlyItsOwnIDs(t *testing.T) {
	pkgs := load(t)
	defer func() {
		if p := recover(); !strings.Contains(fmt.Sprint(p), `reports "key-fd"`) {
			t.Errorf("got the panic %v", p)
		}
	}()
	stray := func(s *check.Subject) { s.Report(s.Funcs[0].Values[0], finding.Finding{Rule: "key-fd"}) }
	check.Run(pkgs, []check.Rule{check.NewRule(stray, "key-pid")}, check.Options{})
}
