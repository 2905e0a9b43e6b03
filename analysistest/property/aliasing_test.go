package property_test

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// TestAliasing checks that aliasing reports a runtime exactly if a tool, when run, changes one of its verdicts.
func TestAliasing(t *testing.T) {
	var count tally
	for batch := range slices.Chunk(seeds(150), 500) {
		var runtimes []source
		var rules []string
		for _, seed := range batch {
			declarations, rule := newRuntime(newRand(seed))
			runtimes, rules = append(runtimes, newSource(t, "sandbox", declarations)), append(rules, rule)
		}
		for i, changed := range runWithTool(t, runtimes) {
			count.add(changed)
			broken, p := map[string]bool{}, program{runtimes[i]}
			if changed {
				broken[rules[i]] = true
			}
			if findings := lint(t, p); !agrees(findings, broken) {
				disagree(t, batch[i], describe(broken), findings, p)
			}
		}
	}
	count.requireBoth(t)
}

//go:embed testdata/tool.go
var toolSource string

// runWithTool builds the runtimes into one binary, and reports for each whether the tool changed a verdict.
func runWithTool(t *testing.T, runtimes []source) (changed []bool) {
	t.Helper()
	var declarations, trials strings.Builder
	for i, runtime := range runtimes {
		// One package compiles many times faster than one for each runtime.
		suffix := fmt.Sprint("_", i)
		declarations.WriteString(withSuffix(t, runtime, suffix))
		fmt.Fprintf(&trials, "func() bool { t := &tool[Rules%[1]s]{needs: Example%[1]s()}; r := New%[1]s(t); return changes(r.AllowHost, func() { r.Invoke(t) }) },\n", suffix)
	}
	dir := t.TempDir()
	for name, text := range map[string]string{
		"go.mod":      "module " + module + "\n\ngo 1.26\n",
		"tool.go":     toolSource,
		"runtimes.go": newSource(t, "main", declarations.String()+"\nvar trials = []func() bool{\n"+trials.String()+"}\n").text,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), "go", "run", "-gcflags=-N -l", ".")
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), "GOWORK=off"), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("running the samples: %v\n%s", err, &stderr)
	}
	if err := json.Unmarshal(out, &changed); err != nil || len(changed) != len(runtimes) {
		t.Fatalf("want %d results, got %q (%v)", len(runtimes), out, err)
	}
	return changed
}

// withSuffix returns the declarations of a package, less its imports, with a suffix on each package-level name.
func withSuffix(t *testing.T, s source, suffix string) string {
	t.Helper()
	renamed := rename(t, program{s}, func(obj types.Object) string {
		if obj.Parent() == obj.Pkg().Scope() {
			return obj.Name() + suffix
		}
		return obj.Name()
	})
	return header.ReplaceAllString(renamed[0].text, "")
}

var header = regexp.MustCompile(`(?m)^(package|import) .*\n`)
