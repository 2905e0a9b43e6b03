package analysistest

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/policylint/policylint/internal/host/driver"
)

const corpusDir = "testdata"

func TestMain(m *testing.M) {
	// The cases are written for Linux, and their module stands alone.
	os.Setenv("GOOS", "linux")
	os.Setenv("GOWORK", "off")
	m.Run()
}

func TestCorpus(t *testing.T) {
	c := &corpus{wanted: map[string][]string{}, skipped: map[string]bool{}}
	if err := c.read(os.DirFS(corpusDir)); err != nil {
		t.Fatal(err)
	}
	if err := c.lint(); err != nil {
		t.Fatal(err)
	}
	for _, name := range c.cases {
		t.Run(name, func(t *testing.T) {
			if c.skipped[name] {
				t.Skip("this case needs cgo and libseccomp")
			}
			got := slices.DeleteFunc(slices.Clone(c.findings), func(r report) bool { return !strings.HasPrefix(r.file, name+"/") })
			want := c.wanted[name]
			if _, err := os.Stat(filepath.Join(corpusDir, name, "bad")); err == nil && len(want) == 0 {
				t.Error("the flawed program has no want comment")
			}
			compare(t, sites(got), want)
		})
	}
}

func compare(t *testing.T, got, want []string) {
	t.Helper()
	for _, s := range want {
		if !slices.Contains(got, s) {
			t.Errorf("not reported: %s", s)
		}
	}
	for _, s := range got {
		if !slices.Contains(want, s) {
			t.Errorf("unexpected: %s", s)
		}
	}
}

// A report is a finding whose file is relative to the corpus.
type report struct {
	file string
	line int
	rule string
}

func site(file string, line int, rule string) string {
	return fmt.Sprintf("%s:%d %s", file, line, rule)
}

func sites(reports []report) (all []string) {
	for _, r := range reports {
		all = append(all, site(r.file, r.line, r.rule))
	}
	return all
}

type corpus struct {
	cases    []string            // "PASS/NAME"
	wanted   map[string][]string // sites, by case
	skipped  map[string]bool
	findings []report
}

var (
	wantComment = regexp.MustCompile(`// want( "[a-z-]+")+`)
	cgoImport   = regexp.MustCompile(`(?m)^import "C"|"github.com/seccomp/libseccomp-golang"`)
)

func (c *corpus) read(files fs.FS) error {
	skipCgo := os.Getenv("CI") == "" && !hasLibseccomp()
	return fs.WalkDir(files, ".", func(file string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(file) != ".go" {
			return err
		}
		parts := strings.Split(file, "/")
		if len(parts) < 4 || parts[2] != "bad" && parts[2] != "good" {
			return fmt.Errorf("%s is not under PASS/NAME/bad or PASS/NAME/good", file)
		}
		name := path.Join(parts[:2]...)
		c.cases = slices.Compact(append(c.cases, name))
		source, err := fs.ReadFile(files, file)
		if skipCgo && cgoImport.Match(source) {
			c.skipped[name] = true
		}
		for i, line := range strings.Split(string(source), "\n") {
			for id := range strings.FieldsSeq(strings.TrimPrefix(wantComment.FindString(line), "// want")) {
				c.wanted[name] = append(c.wanted[name], site(file, i+1, strings.Trim(id, `"`)))
			}
		}
		return err
	})
}

func hasLibseccomp() bool {
	cgo, _ := exec.Command("go", "env", "CGO_ENABLED").Output()
	return strings.HasPrefix(string(cgo), "1") && exec.Command("pkg-config", "--exists", "libseccomp").Run() == nil
}

func (c *corpus) lint() error {
	var patterns []string
	for _, name := range c.cases {
		if !c.skipped[name] {
			patterns = append(patterns, "./"+name+"/...")
		}
	}
	root, err := filepath.Abs(corpusDir)
	if err != nil {
		return err
	}
	findings, err := lint(root, patterns...)
	for _, f := range findings {
		file := filepath.ToSlash(strings.TrimPrefix(f.File.Path, root+string(filepath.Separator)))
		c.findings = append(c.findings, report{file, f.Pos.Line, f.Rule})
	}
	return err
}

// lint fails unless everything was analysed.
func lint(dir string, patterns ...string) ([]driver.Finding, error) {
	result, err := driver.Run(context.Background(), driver.Request{Dir: dir, Patterns: patterns})
	if err != nil {
		return nil, err
	}
	for _, e := range result.Errors {
		err = errors.Join(err, fmt.Errorf("%s: %s", e.Package, e.Message))
	}
	return result.Findings, err
}
