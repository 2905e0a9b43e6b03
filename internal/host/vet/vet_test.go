package vet_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/policylint/policylint/internal/host/vet"
	"github.com/policylint/policylint/internal/testutil/fixture"
)

// unitLog names a file to which the tool adds a byte for each package that it is run on.
const unitLog = "POLICYLINT_TEST_UNIT_LOG"

// TestMain lets the test binary serve the go command, as its vet tool and as its cache program.
func TestMain(m *testing.M) {
	args := os.Args[1:]
	if len(args) == 2 && args[0] == cacheProgArg {
		if err := serveCache(args[1]); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		return
	}
	if vet.Is(args) {
		if log, err := os.OpenFile(os.Getenv(unitLog), os.O_WRONLY|os.O_APPEND, 0); err == nil && strings.HasSuffix(args[len(args)-1], ".cfg") {
			log.WriteString(".")
		}
		vet.Main()
	}
	os.Exit(m.Run())
}

// A project is a tree to run go vet in.
type project struct {
	*fixture.Tree
	t   *testing.T
	env []string
}

// newProject returns the fixture runtime with a library at the top. A main package
// would have go vet work through package runtime for each config and each cache.
func newProject(t *testing.T) project {
	p := project{Tree: fixture.Runtime(t), t: t}
	p.Edit("main.go", "package main", "package app")
	p.Edit("main.go", "func main", "func Main")
	return p
}

// vet returns what go vet prints, having checked that it fails just when it prints something.
func (p project) vet(args ...string) string {
	p.t.Helper()
	cmd := exec.Command("go", append([]string{"vet", "-vettool=" + executable(p.t)}, args...)...)
	cmd.Dir = p.Dir
	cmd.Env = append(cmd.Environ(), p.env...)
	out, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); exited != (len(bytes.TrimSpace(out)) > 0) {
		p.t.Fatalf("go vet gave %v and printed:\n%s", err, out)
	}
	return string(out)
}

var diagnostic = regexp.MustCompile(`(?m)^(.+?):(\d+):\d+: \S.* \(([a-z-]+)\)$`)

func (p project) sites(args ...string) (sites []string) {
	p.t.Helper()
	out := p.vet(args...)
	for _, match := range diagnostic.FindAllStringSubmatch(out, -1) {
		path := match[1]
		if !filepath.IsAbs(path) {
			path = filepath.Join(p.Dir, path)
		}
		line, _ := strconv.Atoi(match[2])
		sites = append(sites, p.Site(path, line, match[3]))
	}
	if strings.Contains(out, "incomplete") || out != "" && sites == nil {
		p.t.Errorf("go vet printed:\n%s", out)
	}
	return sites
}

func executable(t *testing.T) string {
	path, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestIs(t *testing.T) {
	tree := fixture.New(t, "-- vet.cfg --\n{\"GoFiles\": [\"a.go\"]}\n-- baseline.cfg --\n{\"version\": 1}\n")
	t.Chdir(tree.Dir)
	for args, want := range map[string]bool{
		"-V=full":                true,
		"-flags":                 true,
		"-json -strict vet.cfg":  true,
		"":                       false,
		"-strict ./...":          false,
		"-baseline baseline.cfg": false,
		"-write-baseline no.cfg": false,
	} {
		if got := vet.Is(strings.Fields(args)); got != want {
			t.Errorf("Is(%q) = %t", args, got)
		}
	}
}

func TestSameFindingsAsTheDriver(t *testing.T) {
	for _, name := range []string{"language", "cgo", "layout/vendor"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := project{Tree: fixture.Read(t, "../driver/testdata/"+name+".txtar"), t: t}
			p.Expect(p.sites("-tags="+strings.Join(p.Settings("tags"), ","), "./..."))
		})
	}
}

func TestCacheKeepsFindings(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.Expect(p.sites("./..."))
	p.Expect(p.sites("./..."))
}

func TestCacheOfAnImporterHidesNothing(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.Expect(p.sites("."))
	if got := p.sites("./gate"); !slices.Equal(got, []string{"gate/gate.go:8 key-pid"}) {
		t.Errorf("after its importer, the package gave %q", got)
	}
}

// Alone, the library seems to grant without a record. Its importer shows the ledger.
func TestImporterRefutesAFinding(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("the tool sees the patterns only on Linux")
	}
	p := project{Tree: fixture.Read(t, "testdata/refuted.txtar"), t: t}
	alone := []string{"egress/egress.go:14 ledger-missing"}
	for _, run := range []struct {
		pattern string
		want    []string
	}{{"./egress", alone}, {"./...", nil}, {"./egress/...", alone}} {
		if got := p.sites(run.pattern); !slices.Equal(got, run.want) {
			t.Errorf("%s gave %q, want %q", run.pattern, got, run.want)
		}
	}
}

func TestTestsRepeatNothing(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("the tool sees the patterns only on Linux")
	}
	p := newProject(t)
	p.Write("main_test.go", "package app\n")
	p.Write("gate/gate_test.go", "package gate\n")
	p.Write("gate/outer_test.go", "package gate_test\n\nimport _ \"example.com/app\"\n")
	p.Write("wire/outer_test.go", "package wire_test\n\nimport _ \"example.com/app\"\n")
	if got := p.sites("./..."); len(got) != 2 {
		t.Errorf("got %q, want each of the two findings once", got)
	}
}

func TestCacheFollowsAnEditedImport(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.Expect(p.sites("./..."))
	p.Edit("rules/rules.go", "return r.Hosts", "return nil")
	p.Edit("runner/runner.go", "// want policy-shared", "")
	p.Expect(p.sites("./..."))
}

func TestCacheFollowsTheConfig(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.Write(".policylint.yml", "disable: [key-pid]\nexclude: [runner]\n")
	if got := p.sites("./..."); got != nil {
		t.Errorf("the config let through %q", got)
	}
	p.Write(".policylint.yml", "disable: []\n")
	p.Expect(p.sites("./..."))
}

func TestCacheFollowsTheConfigOfAWorkspaceModule(t *testing.T) {
	t.Parallel()
	p := project{Tree: fixture.Read(t, "../driver/testdata/layout/workspace.txtar"), t: t}
	p.Edit("outside/gate.go", "// want key-pid", "")
	p.Edit("app/main.go", "package main", "package app")
	p.Edit("app/main.go", "func main", "func Main")
	p.Write("app/.policylint.yml", "disable: [aliasing]\n")
	if got := p.sites("./app/..."); got != nil {
		t.Errorf("the config let through %q", got)
	}
	p.Write("app/.policylint.yml", "disable: []\n")
	p.Expect(p.sites("./app/..."))
}

func TestBadConfigFailsEveryTime(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.Write(".policylint.yml", "stirct: true\n")
	for range 2 {
		if out := p.vet("./..."); !strings.Contains(out, "stirct") {
			t.Errorf("go vet printed:\n%s", out)
		}
	}
}

func TestCacheKeepsErrors(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.Write("half/half.go", "package half\n\nvar _ = inTest\n")
	p.Write("half/half_test.go", "package half\n\nvar inTest int\n")
	for range 2 {
		if out := p.vet("./half"); strings.Count(out, "is incomplete") != 1 || !strings.Contains(out, "undefined: inTest") {
			t.Errorf("go vet printed:\n%s", out)
		}
	}
}

func TestFlags(t *testing.T) {
	t.Parallel()
	p := project{t: t, Tree: fixture.New(t, `
-- go.mod --
module example.com/egress

go 1.24
-- policy.go --
package egress

type Policy struct{ Hosts map[string]bool }

func (p *Policy) AllowHost(host string) bool { return p.Hosts[host] }

func (p *Policy) Put(host string) {
	p.Hosts[host] = true // strict
}
-- gate_test.go --
package egress

type Gate struct{ Hosts map[int]map[string]bool }

func (g *Gate) AllowHost(pid int, host string) bool {
	return g.Hosts[pid][host] // tests
}
`)}
	p.Expect(p.sites("./..."))
	p.Edit("policy.go", "// strict", "// want ledger-missing")
	p.Expect(p.sites("-strict", "./..."))
	p.Edit("gate_test.go", "// tests", "// want key-pid")
	p.Expect(p.sites("-strict", "-tests", "./..."))
	p.Edit("policy.go", "// want ledger-missing", "")
	p.Expect(p.sites("-strict", "-tests", "-severity=high", "-confidence=low", "./..."))
}
