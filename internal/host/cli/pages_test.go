package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/format"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/policylint/policylint/internal/rule"
)

// TestRulePages lints the two samples on each rule's page. The flawed one must
// give that rule, on the marked line, and nothing else; the fixed one nothing.
func TestRulePages(t *testing.T) {
	module := dependencies(t)
	for _, r := range rule.All() {
		for _, section := range []string{"Flawed", "Fixed"} {
			module[path.Join(r.ID, section, "sample.go")] = &fstest.MapFile{Data: sampleOf(t, r, section)}
		}
	}
	module["inventory.yml"] = &fstest.MapFile{Data: []byte(`version: 1
programs: [example.com/samples/inventory-drift/Flawed, example.com/samples/inventory-drift/Fixed]
decisions:
  - symbol: example.com/samples/inventory-drift/Flawed.Guard.AllowHost
  - symbol: example.com/samples/inventory-drift/Fixed.Guard.AllowHost
`)}
	dir := t.TempDir()
	if err := os.CopyFS(dir, module); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	t.Setenv("GOOS", "linux")
	t.Setenv("GOWORK", "off")
	t.Setenv("POLICYLINT_CACHE", t.TempDir())

	normal, strict := findingsByFolder(t), findingsByFolder(t, "-strict")
	for _, r := range rule.All() {
		t.Run(r.ID, func(t *testing.T) {
			found := normal
			if r.Strict == rule.StrictOnly {
				if got := normal[r.ID+"/Flawed"]; got != nil {
					t.Errorf("without -strict, the flawed sample gives %q", got)
				}
				found = strict
			}
			if r.ID == rule.InventoryDrift {
				found = findingsByFolder(t, "-inventory=inventory.yml", "./"+r.ID+"/...")
			}
			before, _, _ := bytes.Cut(sampleOf(t, r, "Flawed"), []byte("// reported here"))
			want := []string{fmt.Sprintf("%s on line %d", r.ID, 1+bytes.Count(before, []byte("\n")))}
			if got := found[r.ID+"/Flawed"]; !slices.Equal(got, want) {
				t.Errorf("the flawed sample gives %q, want %q", got, want)
			}
			if got := found[r.ID+"/Fixed"]; got != nil {
				t.Errorf("the fixed sample gives %q", got)
			}
		})
	}
}

// TestWorkedExample runs the commands on the page about a missed flaw.
func TestWorkedExample(t *testing.T) {
	page, err := os.ReadFile("../../../docs/missed-flaw.md")
	if err != nil {
		t.Fatal(err)
	}
	dir, module := t.TempDir(), fstest.MapFS{
		"go.mod":  {Data: []byte("module example.com/proxy\n\ngo 1.26\n")},
		"main.go": {Data: regexp.MustCompile("(?s)```go\n(.*?)```").FindSubmatch(page)[1]},
	}
	if err := os.CopyFS(dir, module); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	t.Setenv("POLICYLINT_CACHE", t.TempDir())
	sessions := regexp.MustCompile("(?s)```console\n\\$ policylint([^\n]*)\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	if len(sessions) == 0 {
		t.Fatal("the page has no commands")
	}
	for _, session := range sessions {
		var out strings.Builder
		if Run(strings.Fields(session[1]), &out, &out); out.String() != session[2] {
			t.Errorf("policylint%s prints:\n%s", session[1], &out)
		}
	}
}

// TestReadmeSample holds the finding that the README shows to the real output.
func TestReadmeSample(t *testing.T) {
	t.Chdir("../../..")
	page, err := os.ReadFile("README.md")
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("POLICYLINT_CACHE", t.TempDir())
	var out strings.Builder
	Run([]string{"./examples/flawed/..."}, &out, &out)
	if sample := regexp.MustCompile("(?s)```text\n(.*?)```").FindSubmatch(page)[1]; !strings.Contains(out.String(), string(sample)) {
		t.Errorf("the README's sample is not in the output:\n%s", &out)
	}
}

// dependencies returns an empty module that requires what this one does,
// so that golang.org/x/sys is already downloaded.
func dependencies(t *testing.T) fstest.MapFS {
	module := make(fstest.MapFS)
	for _, name := range []string{"go.mod", "go.sum"} {
		data, err := os.ReadFile("../../../" + name)
		if err != nil {
			t.Fatal(err)
		}
		module[name] = &fstest.MapFile{Data: regexp.MustCompile(`(?m)^module .*`).ReplaceAll(data, []byte("module example.com/samples"))}
	}
	return module
}

func sampleOf(t *testing.T, r rule.Rule, section string) []byte {
	t.Helper()
	_, code, _ := strings.Cut(r.Section(section), "```go\n")
	code, _, _ = strings.Cut(code, "```")
	if formatted, err := format.Source([]byte(code)); err != nil || string(formatted) != code {
		t.Fatalf("%s: the %s sample is not formatted Go: %v", r.ID, section, err)
	}
	return []byte(code)
}

func findingsByFolder(t *testing.T, flags ...string) map[string][]string {
	t.Helper()
	var stdout, stderr bytes.Buffer
	if Run(append(flags, "-format=json"), &stdout, &stderr) == int(failed) {
		t.Fatal(&stderr)
	}
	var report struct {
		Findings []struct {
			Rule, File string
			Line       int
		}
	}
	if err := json.Unmarshal(stdout.Bytes(), &report); err != nil {
		t.Fatal(err)
	}
	found := make(map[string][]string)
	for _, f := range report.Findings {
		found[path.Dir(f.File)] = append(found[path.Dir(f.File)], fmt.Sprintf("%s on line %d", f.Rule, f.Line))
	}
	return found
}
