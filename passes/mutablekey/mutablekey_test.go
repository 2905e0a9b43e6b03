package mutablekey_test

import (
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/policylint/policylint/passes/mutablekey"
)

func TestAnalyzer(t *testing.T) {
	if err := mutablekey.Analyzer.Flags.Set("strict", "true"); err != nil {
		t.Fatal(err)
	}
	analysistest.Run(t, analysistest.TestData(), mutablekey.Analyzer, "./...")
}
