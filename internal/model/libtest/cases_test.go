package libtest

import (
	"os"
	"testing"

	"github.com/policylint/policylint/internal/host/driver"
	"github.com/policylint/policylint/internal/testutil/fixture"
)

// TestCases lints flawed and fixed programs that use the real libraries. Those are type-checked, and never compiled.
func TestCases(t *testing.T) {
	t.Parallel()
	tree := fixture.New(t, "")
	if err := os.CopyFS(tree.Dir, os.DirFS("testdata/cases")); err != nil {
		t.Fatal(err)
	}
	result, err := driver.Run(t.Context(), driver.Request{Dir: tree.Dir, Env: []string{"GOOS=linux", "GOWORK=off"}})
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range result.Errors {
		t.Errorf("%s: %s", e.Package, e.Message)
	}
	var sites []string
	for _, f := range result.Findings {
		sites = append(sites, tree.Site(f.File.Path, f.Pos.Line, f.Rule))
	}
	tree.Expect(sites)
}
