package analysistest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/policylint/policylint/internal/host/driver"
	"github.com/policylint/policylint/internal/testutil/fixture"
)

// TestPlatforms checks that an archive gives the same findings on each "platform: GOOS/GOARCH" of its header.
func TestPlatforms(t *testing.T) {
	archives, _ := filepath.Glob(filepath.Join(corpusDir, "platforms", "*.txtar"))
	if len(archives) == 0 {
		t.Fatal("there are no archives")
	}
	for _, file := range archives {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		archive := string(data) + goMod
		for _, platform := range fixture.New(t, archive).Settings("platform") {
			t.Run(filepath.Base(file)+"/"+platform, func(t *testing.T) {
				t.Parallel()
				tree := fixture.New(t, archive)
				system, architecture, _ := strings.Cut(platform, "/")
				result, err := driver.Run(t.Context(), driver.Request{Dir: tree.Dir, Env: []string{"GOOS=" + system, "GOARCH=" + architecture}})
				if err != nil || len(result.Errors) > 0 {
					t.Fatal(err, result)
				}
				var sites []string
				for _, f := range result.Findings {
					sites = append(sites, tree.Site(f.File.Path, f.Pos.Line, f.Rule))
				}
				tree.Expect(sites)
			})
		}
	}
}
