package libtest

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/mod/modfile"

	"github.com/policylint/policylint/internal/model"
)

// A declaration is what the source says of a symbol.
type declaration struct {
	function *ast.FuncType // nil for a type, field or variable
	method   bool
}

// libraries reads the declarations of packages. It parses rather than builds, so it needs no C library.
type libraries struct {
	t        *testing.T
	goroot   string
	modules  map[string]string // folders, by module path without its version
	packages map[string]map[string]declaration
	parsed   map[string]*ast.File
}

func downloadLibraries(t *testing.T) *libraries {
	const dir = "testdata/libraries"
	data, err := os.ReadFile(filepath.Join(dir, "go.mod"))
	if err != nil {
		t.Fatal(err)
	}
	mod, err := modfile.Parse("go.mod", data, nil)
	if err != nil {
		t.Fatal(err)
	}
	// With exact versions, the go command fetches these modules and none of their requirements.
	args := []string{"mod", "download", "-json"}
	for _, require := range mod.Require {
		args = append(args, require.Mod.String())
	}
	l := &libraries{t: t, modules: map[string]string{}, packages: map[string]map[string]declaration{}, parsed: map[string]*ast.File{}}
	l.goroot = string(bytes.TrimSpace(goCommand(t, dir, "env", "GOROOT")))
	for decoder := json.NewDecoder(bytes.NewReader(goCommand(t, dir, args...))); decoder.More(); {
		var m struct{ Path, Dir string }
		if err := decoder.Decode(&m); err != nil {
			t.Fatal(err)
		}
		l.modules[model.Unversioned(m.Path)] = m.Dir
	}
	return l
}

func goCommand(t *testing.T, dir string, args ...string) []byte {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Dir, cmd.Stderr, cmd.Env = dir, &stderr, append(os.Environ(), "GOWORK=off")
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("go %s: %v\n%s%s", args[0], err, out, &stderr)
	}
	return out
}

// platforms are those whose declarations a row may name. The last has the say on one that they share.
var platforms = []string{"darwin/arm64", "linux/386", "linux/arm", "linux/riscv64", "linux/arm64", "linux/amd64"}

// declarations returns what a package declares. A promoted field or method
// is left out, because a call is looked up under the type that declares it.
func (l *libraries) declarations(path string) map[string]declaration {
	decls, ok := l.packages[path]
	if !ok {
		decls = map[string]declaration{}
		l.packages[path] = decls
		l.parse(path, decls)
		if path == "builtin" {
			l.parse("unsafe", decls)
		}
	}
	return decls
}

// dir returns the folder of a package. A version in its path may be the module's, or the name of a folder.
func (l *libraries) dir(path string) string {
	for module := path; ; {
		if dir, ok := l.modules[model.Unversioned(module)]; ok {
			return filepath.Join(dir, path[len(module):])
		}
		i := strings.LastIndexByte(module, '/')
		if i < 0 {
			return filepath.Join(l.goroot, "src", path)
		}
		module = module[:i]
	}
}

func (l *libraries) parse(path string, decls map[string]declaration) {
	for _, platform := range platforms {
		for _, file := range l.files(path, platform) {
			ast.Inspect(file, func(node ast.Node) bool { return declare(node, decls) })
		}
	}
}

// files returns the syntax of the files that a package has on a platform.
func (l *libraries) files(path, platform string) (files []*ast.File) {
	target := build.Default
	target.GOOS, target.GOARCH, _ = strings.Cut(platform, "/")
	target.CgoEnabled = true
	dir := l.dir(path)
	entries, err := os.ReadDir(dir)
	if err != nil {
		l.t.Errorf("%s is in neither the standard library nor testdata/libraries/go.mod: %v", path, err)
	}
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			continue
		}
		if matches, _ := target.MatchFile(dir, name); !matches {
			continue
		}
		name = filepath.Join(dir, name)
		if l.parsed[name] == nil {
			if l.parsed[name], err = parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution); err != nil {
				l.t.Fatal(err)
			}
		}
		files = append(files, l.parsed[name])
	}
	return files
}

// declare notes what node declares, and reports whether it may hold further package-level declarations.
func declare(node ast.Node, decls map[string]declaration) bool {
	switch node := node.(type) {
	case *ast.File, *ast.GenDecl:
		return true
	case *ast.FuncDecl:
		name := node.Name.Name
		if node.Recv != nil {
			name = firstName(node.Recv.List[0].Type) + "." + name
		}
		decls[name] = declaration{node.Type, node.Recv != nil}
	case *ast.ValueSpec:
		for _, name := range node.Names {
			decls[name.Name] = declaration{}
		}
	case *ast.TypeSpec:
		decls[node.Name.Name] = declaration{}
		switch t := node.Type.(type) {
		case *ast.StructType:
			for _, field := range t.Fields.List {
				for _, name := range field.Names {
					decls[node.Name.Name+"."+name.Name] = declaration{}
				}
			}
		case *ast.InterfaceType:
			for _, method := range t.Methods.List {
				if function, ok := method.Type.(*ast.FuncType); ok {
					decls[node.Name.Name+"."+method.Names[0].Name] = declaration{function, true}
				}
			}
		}
	}
	return false
}

// firstName returns T for a receiver such as *T[K, V].
func firstName(receiver ast.Expr) string {
	for node := range ast.Preorder(receiver) {
		if name, ok := node.(*ast.Ident); ok {
			return name.Name
		}
	}
	return ""
}
