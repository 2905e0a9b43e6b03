// Package plugin registers policylint as a module plugin of golangci-lint.
//
// Its settings are the keys of .policylint.yml, and "tests".
// Where it is given no settings, it reads that file.
package plugin

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"

	"github.com/policylint/policylint/internal/config"
	"github.com/policylint/policylint/internal/host/analyzer"
	"github.com/policylint/policylint/internal/host/plan"
	"github.com/policylint/policylint/internal/host/suite"
)

func init() {
	register.Plugin("policylint", newLinter)
}

type settings struct {
	config.Config
	Tests bool `json:"tests"`
}

type linter struct {
	config *config.Config
	tests  bool
}

func newLinter(raw any) (register.LinterPlugin, error) {
	if raw == nil {
		cfg, err := config.Discover(".")
		return linter{config: cfg}, err
	}
	s, err := register.DecodeSettings[settings](raw)
	if err != nil {
		return nil, err
	}
	if err := s.Resolve("."); err != nil {
		return nil, err
	}
	return linter{config: &s.Config, tests: s.Tests}, nil
}

func (l linter) BuildAnalyzers() ([]*analysis.Analyzer, error) {
	p := plan.Make(context.Background(), ".", arguments())
	passes := analyzer.Bind(&analyzer.Settings{
		Config: l.config,
		Tests:  l.tests,
		Defers: func(path string) bool { return p.Imported[path] },
		// golangci-lint would make an issue of each related position, beyond the reach of //nolint.
		NoRelated: true,
	}, suite.Analyzers())

	// Its caches know nothing of our config, models and plan, but are keyed by the names of analyzers:
	// facts by the one that exports them, and issues by those that are returned here.
	shared := passes[0].Requires[0]
	shared.Name += fmt.Sprintf("_%x", sha256.Sum256([]byte(l.config.Digest()+p.Key)))
	return append(passes, shared), nil
}

// arguments returns those of "golangci-lint run", with the pattern that it takes if it is given none.
func arguments() []string {
	args := os.Args[1:]
	if !slices.Contains(args, "run") {
		return nil
	}
	if slices.ContainsFunc(args, namesCode) {
		return args
	}
	return append(slices.Clone(args), "./...")
}

// namesCode reports whether an argument may be a pattern. It may also be the value of a flag.
func namesCode(arg string) bool {
	if strings.Contains(arg, "...") || strings.HasSuffix(arg, ".go") {
		return true
	}
	info, err := os.Stat(arg)
	return err == nil && info.IsDir()
}

func (linter) GetLoadMode() string { return register.LoadModeTypesInfo }
