package aliasing_test

import (
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/policylint/policylint/passes/aliasing"
)

func TestAnalyzer(t *testing.T) {
	if err := aliasing.Analyzer.Flags.Set("strict", "true"); err != nil {
		t.Fatal(err)
	}
	analysistest.Run(t, analysistest.TestData(), aliasing.Analyzer, "./...")
}
