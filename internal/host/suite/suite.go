// Package suite lists the passes that every host runs.
package suite

import (
	"golang.org/x/tools/go/analysis"

	"github.com/policylint/policylint/passes/aliasing"
	"github.com/policylint/policylint/passes/ledgerorder"
	"github.com/policylint/policylint/passes/mutablekey"
)

// Analyzers returns the passes.
func Analyzers() []*analysis.Analyzer {
	return []*analysis.Analyzer{aliasing.Analyzer, mutablekey.Analyzer, ledgerorder.Analyzer}
}
