package hosttest

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// exampleRules are the rules of the example's three flaws, sorted.
var exampleRules = []string{"key-env", "ledger-late", "policy-shared"}

// A finding is what all hosts must agree on.
type finding struct {
	File         string // relative to the folder that was linted
	Line, Column int
	Message      string // starts with the severity, and ends in the rule id
}

func (f finding) String() string {
	return fmt.Sprintf("%s:%d:%d: %s", f.File, f.Line, f.Column, f.Message)
}

// A host lints the packages under a folder.
type host func(t *testing.T, dir string) []finding

var hosts = map[string]host{"cli": cli, "vet": vet, "golangci-lint": golangci}

func cli(t *testing.T, dir string) []finding {
	t.Helper()
	r := in(t, dir).run(binary("policylint"), "-format", "line", "./...")
	return settle(t, dir, r, parseLines(r.stdout))
}

var vetLine = regexp.MustCompile(`(?m)^(\S.*?):(\d+):(\d+): (\S.* \([a-z]+-[a-z-]+\))$`)

func vet(t *testing.T, dir string) []finding {
	t.Helper()
	r := in(t, dir).run("go", "vet", "-vettool="+binary("policylint"), "./...")
	return settle(t, dir, r, parseLines(r.stderr))
}

func parseLines(output string) (findings []finding) {
	for _, m := range vetLine.FindAllStringSubmatch(output, -1) {
		line, _ := strconv.Atoi(m[2])
		column, _ := strconv.Atoi(m[3])
		findings = append(findings, finding{m[1], line, column, m[4]})
	}
	return findings
}

func golangci(t *testing.T, dir string) []finding {
	t.Helper()
	return golangciWith(t, dir, filepath.Join(root, ".golangci-plugin.yml"))
}

func runGolangci(t *testing.T, dir, config string) result {
	t.Helper()
	return in(t, dir).run(binary("golangci-lint"), "run", "--config", config, "--allow-parallel-runners",
		"--path-mode=abs", "--output.json.path=stdout", "--show-stats=false", "./...")
}

func golangciWith(t *testing.T, dir, config string) []finding {
	t.Helper()
	r := runGolangci(t, dir, config)
	var report struct {
		Issues []struct {
			Text string
			Pos  struct {
				Filename     string
				Line, Column int
			}
		}
	}
	if err := json.Unmarshal([]byte(r.stdout), &report); err != nil {
		t.Fatalf("%v: %v", err, r)
	}
	var findings []finding
	for _, issue := range report.Issues {
		_, message, _ := strings.Cut(issue.Text, ": ") // after the name of the pass
		findings = append(findings, finding{issue.Pos.Filename, issue.Pos.Line, issue.Pos.Column, message})
	}
	return settle(t, dir, r, findings)
}

// settle checks that a host's exit status fits its findings, and puts those in one form and order.
func settle(t *testing.T, dir string, r result, findings []finding) []finding {
	t.Helper()
	if r.status != min(len(findings), 1) {
		t.Fatalf("%d findings, but %v", len(findings), r)
	}
	for i, f := range findings {
		findings[i].File = filepath.Clean(strings.TrimPrefix(f.File, dir+string(filepath.Separator)))
	}
	slices.SortFunc(findings, func(a, b finding) int { return strings.Compare(a.String(), b.String()) })
	return findings
}

var ruleSuffix = regexp.MustCompile(`(?m)\(([a-z]+-[a-z-]+)\)(?:$|%0A)`)

// wantRules checks the rule ids that end the messages in some output.
func wantRules(t *testing.T, output string, want ...string) {
	t.Helper()
	var got []string
	for _, m := range ruleSuffix.FindAllStringSubmatch(output, -1) {
		got = append(got, m[1])
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("got the rules %q, want %q, in:\n%s", got, want, output)
	}
}

// wantRun checks the exit status of a command too.
func wantRun(t *testing.T, r result, want ...string) {
	t.Helper()
	wantRules(t, r.stdout, want...)
	if r.status != min(len(want), 1) {
		t.Errorf("with %d findings, got %v", len(want), r)
	}
}

func lines(findings []finding) string {
	var b strings.Builder
	for _, f := range findings {
		fmt.Fprintln(&b, f)
	}
	return b.String()
}

func eachHost(t *testing.T, test func(*testing.T, host)) {
	for name, lint := range hosts {
		t.Run(name, func(t *testing.T) { test(t, lint) })
	}
}

// wantAgreement checks that each host reports in dir what want lists.
func wantAgreement(t *testing.T, dir string, want []finding) {
	eachHost(t, func(t *testing.T, lint host) { wantFindings(t, lint, dir, want) })
}

// wantFindings runs a host twice, so that the second answer comes from its cache.
func wantFindings(t *testing.T, lint host, dir string, want []finding) {
	t.Helper()
	for _, run := range []string{"first", "second"} {
		if got := lint(t, dir); !slices.Equal(got, want) {
			t.Fatalf("%s run: %d findings, want %d\nmissing:\n%sextra:\n%s",
				run, len(got), len(want), lines(without(want, got)), lines(without(got, want)))
		}
	}
}

// without returns findings less one of each of others.
func without(findings, others []finding) []finding {
	rest := slices.Clone(findings)
	for _, f := range others {
		if i := slices.Index(rest, f); i >= 0 {
			rest = slices.Delete(rest, i, i+1)
		}
	}
	return rest
}

func TestFlawedExample(t *testing.T) {
	dir := filepath.Join(root, "examples", "flawed")
	want := cli(t, dir)
	wantRules(t, lines(want), exampleRules...)
	wantAgreement(t, dir, want)
}

func TestFixedExample(t *testing.T) {
	wantAgreement(t, filepath.Join(root, "examples", "fixed"), nil)
}

// In TestCorpus, vet gets every case, and golangci-lint, which is slower, a sample.
func TestCorpus(t *testing.T) {
	corpus := filepath.Join(root, "analysistest", "testdata")
	t.Run("vet", func(t *testing.T) { wantSameAsCLI(t, vet, corpus) })
	t.Run("golangci-lint", func(t *testing.T) { wantSameAsCLI(t, golangci, sample(t, corpus)) })
}

func wantSameAsCLI(t *testing.T, lint host, dir string) {
	t.Helper()
	want := cli(t, dir)
	if len(want) == 0 {
		t.Fatal("the corpus gives no findings")
	}
	wantFindings(t, lint, dir, want)
}

// sample returns a new module that holds every tenth case of the corpus.
func sample(t *testing.T, corpus string) string {
	t.Helper()
	dir, files := t.TempDir(), os.DirFS(corpus)
	write(t, dir, "go.mod", read(t, corpus, "go.mod"))
	write(t, dir, "go.sum", read(t, corpus, "go.sum"))
	flawed, err := fs.Glob(files, "*/*/bad")
	if err != nil {
		t.Fatal(err)
	}
	for ten := range slices.Chunk(flawed, 10) {
		name := filepath.Dir(ten[0])
		if err := os.CopyFS(filepath.Join(dir, name), os.DirFS(filepath.Join(corpus, name))); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// The first run fills the host's cache, which must not outlive the config.
func TestConfigFile(t *testing.T) {
	eachHost(t, func(t *testing.T, lint host) {
		dir := copyExample(t, "flawed")
		write(t, dir, ".policylint.yml", "disable: [mutablekey, ledger-late]\n")
		wantRules(t, lines(lint(t, dir)), "policy-shared")
		write(t, dir, ".policylint.yml", "exclude: [admin/**]\n")
		wantRules(t, lines(lint(t, dir)), "key-env", "policy-shared")
	})
}

func TestInventory(t *testing.T) {
	dir := copyExample(t, "fixed")
	write(t, dir, ".policylint.yml", "inventory: roles.yml\n")
	in(t, dir).must(binary("policylint"), "inventory", "-write", "roles.yml")
	wantAgreement(t, dir, nil)

	write(t, dir, "roles.yml", strings.Replace(read(t, dir, "roles.yml"), "admin.server.grant\n", "journal.File.Append\n", 1))
	want := cli(t, dir)
	wantRules(t, lines(want), "inventory-drift")
	wantAgreement(t, dir, want)
}

func TestIgnoreDirective(t *testing.T) {
	dir := copyExample(t, "flawed")
	findings := cli(t, dir)
	wantRules(t, lines(findings), exampleRules...)
	for _, f := range findings {
		annotate(t, dir, f, "//policylint:ignore "+ruleSuffix.FindStringSubmatch(f.Message)[1]+" accepted for now")
	}
	wantAgreement(t, dir, nil)
}

// annotate puts a comment at the end of the line of f.
func annotate(t *testing.T, dir string, f finding, comment string) {
	t.Helper()
	source := strings.Split(read(t, dir, f.File), "\n")
	source[f.Line-1] += " " + comment
	write(t, dir, f.File, strings.Join(source, "\n"))
}
