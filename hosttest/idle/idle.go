// Package idle is an analyzer that does nothing but export a fact.
// What a host spends on it is the least that any analyzer with facts can cost there.
package idle

import (
	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"
)

// Analyzer is also a module plugin of golangci-lint.
var Analyzer = &analysis.Analyzer{
	Name:      "idle",
	Doc:       "export a fact",
	FactTypes: []analysis.Fact{new(fact)},
	Run: func(pass *analysis.Pass) (any, error) {
		pass.ExportPackageFact(&fact{pass.Pkg.Path()})
		return nil, nil
	},
}

type fact struct{ Path string }

func (*fact) AFact() {}

func init() {
	register.Plugin("idle", func(any) (register.LinterPlugin, error) { return linter{}, nil })
}

type linter struct{}

func (linter) BuildAnalyzers() ([]*analysis.Analyzer, error) {
	return []*analysis.Analyzer{Analyzer}, nil
}

func (linter) GetLoadMode() string { return register.LoadModeTypesInfo }
