package ledgerorder_test

import (
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/policylint/policylint/passes/ledgerorder"
)

func TestAnalyzer(t *testing.T) {
	if err := ledgerorder.Analyzer.Flags.Set("strict", "true"); err != nil {
		t.Fatal(err)
	}
	analysistest.Run(t, analysistest.TestData(), ledgerorder.Analyzer, "./...")
}
