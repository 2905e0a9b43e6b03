package golist

import (
	"path/filepath"
	"slices"
	"strings"
)

// A Package is what go list says of one package, or of a test variant of it.
type Package struct {
	ID       string `json:"ImportPath"` // "path", or "path [other.test]"
	Name     string
	Dir      string
	ForTest  string
	Standard bool
	DepOnly  bool     // no pattern matched it
	Match    []string // the patterns that did
	Module   *Module
	Error    *Error

	GoFiles, CgoFiles, HFiles, TestGoFiles []string
	CgoCFLAGS, CgoCPPFLAGS, CgoPkgConfig   []string
	Export                                 string

	ImportIDs []string          `json:"Imports"`
	ImportMap map[string]string // from a path in the source to an ID, where they differ
	Imports   []*Package        `json:"-"` // without any that closes a cycle
}

// A Module is the module of a package.
type Module struct {
	Path      string
	Version   string
	Dir       string // empty if vendored
	GoVersion string
	Replace   *Module
}

// An Error says why the go command could not load a package.
type Error struct {
	Pos string // relative to the command's folder
	Err string
}

// Path returns the import path.
func (p *Package) Path() string {
	path, _, _ := strings.Cut(p.ID, " [")
	return path
}

// FirstParty reports whether the package is the user's own: in a module that
// has no version, or in no module and not in the standard library.
func (p *Package) FirstParty() bool {
	if p.Module != nil {
		return p.Module.Version == ""
	}
	return !p.Standard && p.Dir != ""
}

// Missing reports whether the go command found none of the package's code.
func (p *Package) Missing() bool { return p.Error != nil && len(p.GoFiles)+len(p.CgoFiles) == 0 }

// NeedsNewerGo reports whether the package's language is newer than this program's type checker.
func (p *Package) NeedsNewerGo() bool { return isNewer(p.GoVersion()) }

// Immutable reports whether the package's folder names its content.
func (p *Package) Immutable() bool {
	if m := p.Module; m != nil {
		return m.Version != "" && m.Dir != "" && (m.Replace == nil || m.Replace.Version != "")
	}
	return p.Standard
}

// GoVersion returns the language version of the package, or "" for the newest.
func (p *Package) GoVersion() string {
	switch {
	case p.Module == nil:
		return ""
	case p.Module.GoVersion == "":
		return "go1.16" // what the go command assumes
	}
	return "go" + p.Module.GoVersion
}

// Sources returns the paths of the Go files, in the order in which they are compiled.
func (p *Package) Sources() []string { return p.Abs(slices.Concat(p.GoFiles, p.CgoFiles)) }

// Abs returns the paths of files that go list named for the package.
func (p *Package) Abs(names []string) []string {
	paths := make([]string, len(names))
	for i, name := range names {
		if paths[i] = name; !filepath.IsAbs(name) {
			paths[i] = filepath.Join(p.Dir, name)
		}
	}
	return paths
}
