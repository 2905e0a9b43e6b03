package analyzer

import (
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/policylint/policylint/internal/ir/lower"
)

// isFirstParty reports whether the package is the user's own: in a module that
// has no version, or in no module and not in the standard library.
// (Module.Main is always false under go vet.)
func isFirstParty(pass *analysis.Pass) bool {
	path := pass.Pkg.Path()
	switch {
	case pass.Pkg.Name() == "main" && strings.HasSuffix(path, ".test"):
		return false // written by go test
	case modulePath(pass) != "":
		return pass.Module.Version == ""
	}
	return !IsStandard(path, packageDir(pass))
}

// IsStandard reports whether a package is of the standard library. It goes by the folder, because a driver need not tell where GOROOT is.
func IsStandard(path, dir string) bool {
	src, ok := strings.CutSuffix(filepath.ToSlash(dir), "/"+path)
	return ok && exists(filepath.Join(src, "unsafe", "unsafe.go"))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// needsFact reports whether an import may be first-party. Build systems such
// as Bazel do not analyse the standard library, whose paths start without a dot.
func needsFact(pass *analysis.Pass, imported string) bool {
	first, _, _ := strings.Cut(imported, "/")
	ownFirst, _, _ := strings.Cut(pass.Pkg.Path(), "/")
	return strings.Contains(first, ".") || first == ownFirst
}

func modulePath(pass *analysis.Pass) string {
	if pass.Module == nil {
		return ""
	}
	return pass.Module.Path
}

// packageDir returns the absolute folder of the package's source.
func packageDir(pass *analysis.Pass) string {
	for _, file := range pass.Files {
		if name := sourceName(pass.Fset, file); !lower.IsCgoSupport(name) {
			if dir, err := filepath.Abs(filepath.Dir(name)); err == nil {
				return dir
			}
		}
	}
	return ""
}
