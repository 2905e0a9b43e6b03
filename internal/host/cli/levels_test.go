package cli

import (
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/host/analyzer"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/rule"
	"github.com/policylint/policylint/internal/rule/check"
	"github.com/policylint/policylint/internal/rule/finding"
)

// reportByName replaces the rules of ledgerorder, so that a script can choose the levels of its findings. Each call
// of flaw is a finding. Its argument may call it strict, minor or doubtful; a func Proof in the program removes the doubt.
func reportByName() {
	run := func(s *check.Subject) {
		proven := slices.ContainsFunc(s.Funcs, func(fn *program.Func) bool { return fn.Name() == "Proof" })
		for _, fn := range s.Funcs {
			for _, v := range fn.Values {
				if v.Op != ir.Call || v.Symbol.Name != "flaw" {
					continue
				}
				f := finding.Finding{Rule: "ledger-missing", Message: v.Args[0].Text()}
				if strings.Contains(f.Message, "strict") && !s.Strict {
					continue
				}
				if strings.Contains(f.Message, "minor") {
					f.Severity = finding.SeverityLow
				}
				if strings.Contains(f.Message, "doubtful") && !proven {
					f.Confidence = finding.ConfidenceLow
				}
				s.Report(v, f)
			}
		}
	}
	analyzer.NewAnalyzer(rule.LedgerOrder, "report by name", check.NewRule(run, "ledger-missing"))
}
