// Package plugin registers policylint as a module plugin of golangci-lint.
//
// Its settings are the keys of .policylint.yml, and "tests".
// Where it is given no settings, it reads that file.
package plugin

import (
	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"

	"github.com/policylint/policylint/internal/config"
	"github.com/policylint/policylint/internal/host/analyzer"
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
	// golangci-lint would make an issue of each related position, beyond the reach of //nolint.
	passes := analyzer.Bind(&analyzer.Settings{Config: l.config, Tests: l.tests, NoRelated: true}, suite.Analyzers())

	// Its caches know nothing of our config and model files, but are keyed by the names of analyzers:
	// facts by the one that exports them, and issues by those that are returned here.
	shared := passes[0].Requires[0]
	shared.Name += "_" + l.config.Digest()
	return append(passes, shared), nil
}

func (linter) GetLoadMode() string { return register.LoadModeTypesInfo }
