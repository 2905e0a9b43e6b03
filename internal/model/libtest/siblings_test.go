package libtest

import (
	"go/token"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/policylint/policylint/internal/model"
)

// A family is a part of a package's API in which a function without a row would change a finding.
type family struct {
	Packages   []string `yaml:"packages"`
	Members    string   `yaml:"members"`    // patterns for its functions and methods
	Irrelevant string   `yaml:"irrelevant"` // patterns for those among them that need no row
}

// TestNoForgottenSiblings fails on a function that is neither modelled nor listed as irrelevant, as after an upgrade of its library.
func TestNoForgottenSiblings(t *testing.T) {
	data, err := os.ReadFile("testdata/families.yml")
	if err != nil {
		t.Fatal(err)
	}
	var families []family
	if err := yaml.Unmarshal(data, &families); err != nil {
		t.Fatal(err)
	}
	libs := downloadLibraries(t)
	for _, f := range families {
		used := map[string]bool{}
		for _, pkg := range f.Packages {
			var forgotten []string
			for _, name := range libs.functions(pkg) {
				member := firstMatch(f.Members, name)
				if used[member] = true; member == "" || hasOwnRow(pkg, name) {
					continue
				}
				excuse := firstMatch(f.Irrelevant, name[strings.IndexByte(name, '.')+1:])
				if used[excuse] = true; excuse == "" {
					forgotten = append(forgotten, name)
				}
			}
			if len(forgotten) > 0 {
				t.Errorf("%s: neither modelled nor listed as irrelevant: %s", pkg, strings.Join(forgotten, " "))
			}
		}
		for pattern := range strings.FieldsSeq(f.Members + " " + f.Irrelevant) {
			if !used[pattern] {
				t.Errorf("%v: the pattern %s has no use", f.Packages, pattern)
			}
		}
	}
}

// functions returns the exported functions and methods of a package.
func (l *libraries) functions(pkg string) []string {
	decls := l.declarations(pkg)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(decls)), func(name string) bool {
		return decls[name].function == nil || !token.IsExported(name[strings.IndexByte(name, '.')+1:])
	})
}

// firstMatch returns the first of some patterns that a name matches, or "". No pattern for a function matches a method.
func firstMatch(patterns, name string) string {
	for pattern := range strings.FieldsSeq(patterns) {
		if ok, _ := path.Match(pattern, name); ok && strings.Contains(pattern, ".") == strings.Contains(name, ".") {
			return pattern
		}
	}
	return ""
}

// hasOwnRow reports whether a row describes a symbol by more than its package.
func hasOwnRow(pkg, name string) bool {
	isOwn := func(row *model.Row) bool { return !slices.Contains(row.Symbols, "*") }
	return slices.ContainsFunc(platforms, func(platform string) bool {
		return slices.ContainsFunc(model.Builtin().For(platform).Lookup(pkg, name), isOwn)
	})
}
