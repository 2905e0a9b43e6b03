package analysistest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/policylint/policylint/internal/testutil/fixture"
)

const goMod = "-- go.mod --\nmodule example.com/app\n\ngo 1.26\n"

// TestSettings checks that each role directive, config key and model file changes the result.
//
// An archive is linted as it is, and must give its "// want" lines. Without its directives
// and its config file, it must give its "// otherwise" lines instead. A header line
// "config: YAML" states a config that must have the same effect as the directives.
func TestSettings(t *testing.T) {
	archives, _ := filepath.Glob(filepath.Join(corpusDir, "settings", "*.txtar"))
	if len(archives) == 0 {
		t.Fatal("there are no archives")
	}
	unset := strings.NewReplacer("//policylint:", "// ", "-- .policylint.yml --", "-- unused.yml --")
	otherwise := strings.NewReplacer("// want ", "// ", "// otherwise ", "// want ")
	for _, file := range archives {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txtar"), func(t *testing.T) {
			t.Parallel()
			data, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			archive := string(data)
			if otherwise.Replace(archive) == archive {
				t.Fatal("the archive expects no finding either way")
			}
			if !strings.Contains(archive, "-- go.mod --") {
				archive += goMod
			}
			t.Run("set", func(t *testing.T) { expect(t, fixture.New(t, archive)) })
			t.Run("unset", func(t *testing.T) { expect(t, fixture.New(t, otherwise.Replace(unset.Replace(archive)))) })
			if strings.Contains(archive, "\nconfig: ") {
				t.Run("config", func(t *testing.T) {
					tree := fixture.New(t, unset.Replace(archive))
					tree.Write(".policylint.yml", tree.Settings("config")[0])
					expect(t, tree)
				})
			}
		})
	}
}

// TestDocumentedModel lints with the example in docs/models.md.
func TestDocumentedModel(t *testing.T) {
	page, err := os.ReadFile("../docs/models.md")
	if err != nil {
		t.Fatal(err)
	}
	_, example, _ := strings.Cut(string(page), "```yaml\n")
	example, _, _ = strings.Cut(example, "```")
	tree := fixture.Read(t, filepath.Join(corpusDir, "settings", "models.txtar"))
	tree.Write("models.yml", example)
	expect(t, tree)
}

func expect(t *testing.T, tree *fixture.Tree) {
	t.Helper()
	findings, err := lint(tree.Dir)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, f := range findings {
		got = append(got, tree.Site(f.File.Path, f.Pos.Line, f.Rule))
	}
	tree.Expect(got)
}
