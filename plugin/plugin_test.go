package plugin

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"
)

// The module hosttest runs the plugin in a real golangci-lint.

// analyzerNames loads the plugin as golangci-lint does.
func analyzerNames(t *testing.T, settings any) ([]string, error) {
	t.Helper()
	newPlugin, err := register.GetPlugin("policylint")
	if err != nil {
		t.Fatal(err)
	}
	p, err := newPlugin(settings)
	if err != nil {
		return nil, err
	}
	analyzers, err := p.BuildAnalyzers()
	if err != nil {
		return nil, err
	}
	var names []string
	for _, a := range analyzers {
		names = append(names, a.Name)
	}
	return names, analysis.Validate(analyzers)
}

func TestConfigFileIsInTheCacheKey(t *testing.T) {
	t.Chdir(t.TempDir())
	before, err := analyzerNames(t, nil)
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(".policylint.yml", []byte("strict: true\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	after, err := analyzerNames(t, nil)
	if err != nil {
		t.Fatal(err)
	}
	if want := []string{"aliasing", "mutablekey", "ledgerorder"}; !slices.Equal(after[:3], want) {
		t.Errorf("the analyzers are %q, want %q first", after, want)
	}
	if slices.Equal(before, after) {
		t.Errorf("the analyzers are still named %q", after)
	}
}

func TestBadSettings(t *testing.T) {
	for cause, settings := range map[string]map[string]any{
		`"stirct"`:   {"stirct": true},
		"strict":     {"strict": "very"},
		`"key-evn"`:  {"disable": []string{"key-evn"}},
		`"leger"`:    {"roles": map[string][]string{"leger": {"example.com/app.Append"}}},
		`"hihg"`:     {"severity": "hihg"},
		`"lo"`:       {"confidence": "lo"},
		"absent.yml": {"models": []string{"absent.yml"}},
	} {
		if _, err := analyzerNames(t, settings); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%v: got %v, want an error that names %s", settings, err, cause)
		}
	}
}
