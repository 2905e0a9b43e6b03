package hosttest

import (
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

func TestNolint(t *testing.T) {
	dir := copyExample(t, "flawed")
	findings := golangci(t, dir)
	wantRules(t, lines(findings), exampleRules...)
	for i, f := range findings {
		annotate(t, dir, f, "//nolint:policylint // accepted for now")
		if got, want := lines(golangci(t, dir)), lines(findings[i+1:]); got != want {
			t.Errorf("with //nolint on %v:\ngot:\n%swant:\n%s", f, got, want)
		}
	}
}

func TestFolderWithOnlyTests(t *testing.T) {
	dir := copyExample(t, "flawed")
	write(t, dir, "integration/run_test.go", "package integration\n")
	wantRules(t, lines(golangci(t, dir)), exampleRules...)
}

// withSettings writes the project's golangci-lint config into dir, with settings for the plugin.
func withSettings(t *testing.T, dir, settings string) string {
	const anchor = "        type: module\n"
	config := strings.Replace(read(t, root, ".golangci-plugin.yml"), anchor, anchor+"        settings: "+settings+"\n", 1)
	write(t, dir, ".golangci.yml", config)
	return filepath.Join(dir, ".golangci.yml")
}

func TestInlineSettingsReplaceTheFile(t *testing.T) {
	dir := copyExample(t, "flawed")
	write(t, dir, ".policylint.yml", "disable: [aliasing]\n")
	config := withSettings(t, dir, "{disable: [key-env], exclude: [admin/**]}")
	wantRules(t, lines(golangciWith(t, dir, config)), "policy-shared")
}

func TestBadInlineSettings(t *testing.T) {
	dir := copyExample(t, "fixed")
	r := runGolangci(t, dir, withSettings(t, dir, "{disable: [key-evn]}"))
	if r.status < 2 || !strings.Contains(r.stderr, `"key-evn"`) {
		t.Errorf("want a failure that names the unknown rule, got %v", r)
	}
}

// `golangci-lint custom` needs GitHub, so check that it is told to build what these tests build.
func TestCustomBuildConfig(t *testing.T) {
	var config struct {
		Version string
		Plugins []struct{ Module, Import, Path string }
	}
	decodeYAML(t, ".custom-gcl.yml", &config)
	if want := in(t, ".").must("go", "list", "-m", "-f", "{{.Version}}", "github.com/golangci/golangci-lint/v2"); config.Version != want {
		t.Errorf("the version is %s, but %s is tested", config.Version, want)
	}
	if len(config.Plugins) != 1 {
		t.Fatalf("the plugins are %v, want one", config.Plugins)
	}
	p := config.Plugins[0]
	if got := in(t, filepath.Join(root, p.Path)).must("go", "list", "-m"); got != p.Module {
		t.Errorf("the module at %s is %s, not %s", p.Path, got, p.Module)
	}
	if !strings.Contains(read(t, "golangci-lint", "main.go"), strconv.Quote(p.Import)) {
		t.Errorf("%s is not the import that is tested", p.Import)
	}
}

// decodeYAML reads a file at the root of the checkout.
func decodeYAML[T any](t *testing.T, name string, into *T) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(read(t, root, name)), into); err != nil {
		t.Fatalf("%s: %v", name, err)
	}
}
