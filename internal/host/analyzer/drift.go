package analyzer

import (
	"slices"

	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/inventory"
	"github.com/policylint/policylint/internal/roles/reviewed"
	"github.com/policylint/policylint/internal/rule"
	"github.com/policylint/policylint/internal/rule/check"
	"github.com/policylint/policylint/internal/rule/finding"
)

// DriftFinding returns the finding for a drift.
func DriftFinding(d reviewed.Drift) finding.Finding {
	return finding.Finding{
		Rule:     rule.InventoryDrift,
		Pos:      d.Pos,
		Function: d.Symbol.Name(),
		Message:  d.Message,
		Remedy:   reviewed.Remedy,
		Severity: rule.SeverityOf(rule.InventoryDrift),
	}
}

// drift compares one program with the inventory, if it is a command or a program that the inventory lists.
// It sees neither the other programs, nor a package that is gone.
func drift(file *reviewed.File, pkgs []*ir.Package, result check.Result) (findings []finding.Finding) {
	root := pkgs[len(pkgs)-1]
	if file == nil {
		return nil
	}
	if root.Name != "main" && !file.Judges(root.Path) {
		return nil
	}
	covers := func(s inventory.Symbol) bool {
		return slices.ContainsFunc(pkgs, func(p *ir.Package) bool { return p.Path == s.Package() })
	}
	for _, d := range file.Drift(reviewed.Survey{Outline: result.Outline.WithoutTests(), Symbols: result.Symbols, Covers: covers}) {
		findings = append(findings, DriftFinding(d))
	}
	return findings
}
