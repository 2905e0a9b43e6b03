package config

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/policylint/policylint/internal/text/yamlfile"
)

// tree writes files below a new folder and returns it.
func tree(t *testing.T, files map[string]string) string {
	t.Helper()
	root := t.TempDir()
	for name, content := range files {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func discover(t *testing.T, dir string) *Config {
	t.Helper()
	c, err := Discover(dir)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestDiscoverStartsAtTheModule(t *testing.T) {
	root := tree(t, map[string]string{
		".policylint.yaml":        "disable: [key-env]",
		"a/go.mod":                "module a",
		"a/inner/.policylint.yml": "disable: [key-fd]",
		"b/go.mod":                "module b",
		"b/.policylint.yml":       "disable: [key-pid]",
	})
	for dir, want := range map[string]Selector{".": "key-env", "a/inner": "key-env", "b": "key-pid"} {
		if got := discover(t, filepath.Join(root, dir)).Disable; !reflect.DeepEqual(got, []Selector{want}) {
			t.Errorf("%s: disables %v, want %s", dir, got, want)
		}
	}
}

func TestDisabled(t *testing.T) {
	c := Config{Disable: []Selector{"key-env", "aliasing"}}
	for id, want := range map[string]bool{"key-env": true, "double-fetch": true, "key-fd": false} {
		if c.Disabled(id) != want {
			t.Errorf("Disabled(%s) = %t", id, !want)
		}
	}
}

func TestExcluded(t *testing.T) {
	root := tree(t, map[string]string{
		".policylint.yml": `exclude: ["old/**", ./gen/, "**/*_mock.go", third/..., 'win\dir', top.go]`,
	})
	c := discover(t, root)
	for file, want := range map[string]bool{
		"old/a/b.go": true, "gen/a.go": true, "x/y_mock.go": true, "y_mock.go": true, "third/x/a.go": true, "win/dir/a.go": true, "top.go": true,
		"older/a.go": false, "x/old/a.go": false, "x/top.go": false, "../old/a.go": false,
	} {
		if c.Excluded(filepath.Join(root, file)) != want {
			t.Errorf("Excluded(%s) = %t", file, !want)
		}
	}
}

func TestTolerates(t *testing.T) {
	c := discover(t, tree(t, map[string]string{".policylint.yml": "tolerate: [a.io/gen/..., a.io/bpf, b.io/.../pb]"}))
	for path, want := range map[string]bool{
		"a.io/gen": true, "a.io/gen/x/y": true, "a.io/bpf": true, "b.io/x/y/pb": true,
		"a.io/generic": false, "a.io/bpf/x": false, "a-io/bpf": false, "b.io/x/pb/y": false,
	} {
		if c.Tolerates(path) != want {
			t.Errorf("Tolerates(%s) = %t", path, !want)
		}
	}
}

func TestRoles(t *testing.T) {
	symbols := []string{"(*example.com/app/audit.Client).Append", "(app.T).M", "gopkg.in/x.v1/y.Config.Hosts", "app.Größe"}
	root := tree(t, map[string]string{".policylint.yml": "roles:\n  ledger:\n  - " + strings.Join(symbols, "\n  - ")})
	if got := discover(t, root).Options().Roles["ledger"]; !reflect.DeepEqual(got, symbols) {
		t.Errorf("got %q", got)
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"\ndisable: [key-evn]":               `.policylint.yml:2: unknown rule or pass "key-evn"; did you mean "key-env"?`,
		"disable: key-env, key-fd":           "write a list as [a, b]",
		"roles:\n  leger: [a.B]":             `:2: unknown role "leger"; did you mean "ledger"?`,
		"roles:\n  ledger: [Append]":         `:2: malformed symbol "Append"`,
		"roles:\n  ledger: [a/b.(*T).M]":     "malformed symbol",
		"roles:\n  ledger: [(*a/b.T)]":       "malformed symbol",
		"roles:\n  ledger: [example.com/ab]": "malformed symbol",
		"exclude: ['a/[']":                   "malformed pattern",
		"exclude: ['']":                      "malformed pattern",
		"severity: hihg":                     `:1: unknown severity "hihg"; did you mean "high"?`,
		"severity: ''":                       "unknown severity",
		"confidence: 1":                      `unknown confidence "1"`,
		"tolerate: [./gen]":                  "malformed import path pattern",
		"tolerate: ['a.io/**']":              "malformed import path pattern",
		"exclude: [/a]":                      "must be relative",
		"exclude: ['!a']":                    "negated",
		"models: [missing.yml]":              "missing.yml",
		"models: [bad.yml]":                  "bad.yml:1:",
	} {
		_, err := Discover(tree(t, map[string]string{".policylint.yml": text, "bad.yml": "nonsense"}))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestTwoFilesAreAmbiguous(t *testing.T) {
	_, err := Discover(tree(t, map[string]string{".policylint.yml": "", ".policylint.yaml": ""}))
	if err == nil || !strings.Contains(err.Error(), "keep one") {
		t.Errorf("got %v", err)
	}
}

func TestJSONIsCheckedToo(t *testing.T) {
	err := json.Unmarshal([]byte(`{"roles": {"tol": []}}`), new(Config))
	if err == nil || !strings.Contains(err.Error(), `did you mean "tool"?`) {
		t.Errorf("got %v", err)
	}
}

func TestDigest(t *testing.T) {
	digest := func(config, models string) string {
		return discover(t, tree(t, map[string]string{".policylint.yml": config, "m.yml": models})).Digest()
	}
	if here, there := digest("models: [m.yml]", "version: 1 # a"), digest("models: [m.yml]", "version: 1 # a"); here != there {
		t.Error("the digest depends on the folder")
	}
	seen := make(map[string]bool)
	for _, files := range [][2]string{
		{"", ""}, {"strict: true", ""}, {"disable: [key-fd]", ""}, {"exclude: [a]", ""}, {"severity: high", ""}, {"confidence: low", ""},
		{"roles: {tool: [a.B]}", ""}, {"models: [m.yml]", "version: 1 # a"}, {"models: [m.yml]", "version: 1 # b"},
	} {
		sum := digest(files[0], files[1])
		if seen[sum] {
			t.Errorf("%q does not change the digest", files)
		}
		seen[sum] = true
	}
}

func FuzzConfig(f *testing.F) {
	f.Add("disable: [aliasing]\nexclude: ['**/{a,b}?.go']\nroles: {ledger: [(*a/b.T).M]}")
	f.Fuzz(func(t *testing.T, text string) {
		var c, again Config
		if yamlfile.Decode("f.yml", []byte(text), &c) != nil {
			return
		}
		c.Excluded("a/b.go")
		inline, err := json.Marshal(c)
		if err == nil {
			err = json.Unmarshal(inline, &again)
		}
		if err != nil {
			t.Errorf("settings that are valid in a file are not valid inline: %v", err)
		}
	})
}
