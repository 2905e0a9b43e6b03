package analyzer_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/policylint/policylint/internal/host/analyzer"
	"github.com/policylint/policylint/internal/host/suite"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/rule/check"
	"github.com/policylint/policylint/internal/rule/finding"
	"github.com/policylint/policylint/internal/testutil/programtest"
)

// TestModelsThatDoNotFit gives each documented effect to calls that lack the operands which the row names.
// No rule may stumble on that, and the flaws beside those calls must still be found.
func TestModelsThatDoNotFit(t *testing.T) {
	page, err := os.ReadFile("../../../docs/models.md")
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(page), "\n## Effects\n")
	section, _, _ = strings.Cut(section, "\n## ")
	effects := regexp.MustCompile("(?m)^\\| `([a-z-]+)`").FindAllStringSubmatch(section, -1)
	if len(effects) == 0 {
		t.Fatal("the page lists no effects")
	}
	pkgs := programtest.Link(t, "./testdata/misfit").Lowered
	for _, match := range effects {
		const file = "{version: 1, models: [{packages: [testing], symbols: ['*'], effect: %s, subject: arg3, key: arg3, data: [arg3], flags: arg3}]}"
		effect := match[1]
		models, err := model.Builtin().With("models.yml", fmt.Appendf(nil, file, effect))
		if err != nil {
			t.Fatal(err)
		}
		result, err := analyzer.Check(suite.Analyzers(), pkgs, check.Options{Models: models, Strict: true})
		if err != nil {
			t.Errorf("%s: %v", effect, err)
		}
		for _, rule := range []string{"key-pid", "ledger-missing", "policy-shared"} {
			// These need no operand, and rightly change what the program does.
			applies := effect == string(model.Exit) || effect == string(model.Continue)
			if !applies && !slices.ContainsFunc(result.Findings, func(f finding.Finding) bool { return f.Rule == rule }) {
				t.Errorf("%s: %s is not found", effect, rule)
			}
		}
	}
}
