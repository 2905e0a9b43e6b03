package libtest

import (
	"flag"
	"fmt"
	"go/ast"
	"go/token"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

var update = flag.Bool("update", false, "write constants.yml anew")

const (
	constantFile = "../constants.yml"
	constantHead = `# The constants that models may name, by GOOS/GOARCH or, where all architectures agree, by GOOS.
# To add one, write "NAME:" and run "go test -C internal/model/libtest -update", which takes the values from x/sys and syscall.
`
)

func TestConstantsMatchTheirSources(t *testing.T) {
	got, err := os.ReadFile(constantFile)
	if err != nil {
		t.Fatal(err)
	}
	var names map[string]map[string]int64
	if err := yaml.Unmarshal(got, &names); err != nil {
		t.Fatal(err)
	}
	libs := downloadLibraries(t)
	values := map[string]map[string]int64{} // by platform and name
	for platform := range strings.FieldsSeq(string(goCommand(t, ".", "tool", "dist", "list"))) {
		values[platform] = libs.constants(platform)
	}
	want := constantHead
	for _, name := range slices.Sorted(maps.Keys(names)) {
		entries := entriesOf(name, values)
		if len(entries) == 0 {
			t.Errorf("no platform has %s", name)
		}
		want += fmt.Sprintf("%s: {%s}\n", name, strings.Join(entries, ", "))
	}
	if *update {
		if err := os.WriteFile(constantFile, []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if string(got) != want {
		t.Errorf("%s is out of date; run this test with -update", constantFile)
	}
}

// entriesOf spells the values of one name, with one entry for a system whose architectures agree.
func entriesOf(name string, values map[string]map[string]int64) (entries []string) {
	spell := func(key string, n int64) string {
		if strings.HasPrefix(name, "SYS_") || strings.HasPrefix(name, "SIG") {
			return fmt.Sprintf("%s: %d", key, n)
		}
		return fmt.Sprintf("%s: %#x", key, n)
	}
	platforms := map[string][]string{}
	for _, platform := range slices.Sorted(maps.Keys(values)) {
		system, _, _ := strings.Cut(platform, "/")
		platforms[system] = append(platforms[system], platform)
	}
	for _, system := range slices.Sorted(maps.Keys(platforms)) {
		var each []string
		distinct := map[int64]bool{}
		for _, platform := range platforms[system] {
			if n, ok := values[platform][name]; ok {
				each, distinct[n] = append(each, spell(platform, n)), true
			}
		}
		if len(distinct) == 1 && len(each) == len(platforms[system]) {
			each = []string{spell(system, values[platforms[system][0]][name])}
		}
		entries = append(entries, each...)
	}
	return entries
}

// constants returns the constants of a platform that are written as one number. Those of x/sys are the newer.
func (l *libraries) constants(platform string) map[string]int64 {
	values := map[string]int64{}
	for _, file := range slices.Concat(l.files("syscall", platform), l.files("golang.org/x/sys/unix", platform)) {
		for _, decl := range file.Decls {
			decl, ok := decl.(*ast.GenDecl)
			if !ok || decl.Tok != token.CONST {
				continue
			}
			for _, spec := range decl.Specs {
				spec := spec.(*ast.ValueSpec)
				if n, ok := numberIn(spec); ok {
					values[spec.Names[0].Name] = n
				}
			}
		}
	}
	return values
}

// numberIn reads a declaration such as "A = 1" or "A = Signal(1)".
func numberIn(spec *ast.ValueSpec) (int64, bool) {
	if len(spec.Values) != 1 {
		return 0, false
	}
	value := spec.Values[0]
	if conversion, ok := value.(*ast.CallExpr); ok {
		value = conversion.Args[0]
	}
	literal, ok := value.(*ast.BasicLit)
	if !ok {
		return 0, false
	}
	n, err := strconv.ParseInt(literal.Value, 0, 64)
	return n, err == nil
}
