package driver

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/policylint/policylint/internal/config"
	"github.com/policylint/policylint/internal/config/directive"
	"github.com/policylint/policylint/internal/host/driver/salvage"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/inventory"
	"github.com/policylint/policylint/internal/rule/finding"
)

// A Result is the same whatever the cache held and however the work was scheduled.
type Result struct {
	Findings  []Finding // by path, position and rule; none is yet suppressed, disabled or excluded
	Files     []*File   // those analysed, by path
	Inventory inventory.Graph
	Errors    []Error
	Tolerated []Error   // load errors that the config accepts, by tolerate or exclude
	Excluded  []string  // the folders of the nested modules that the config leaves out
	Packages  int       // how many were analysed
	Skipped   []Skipped // by path; none was analysed for any of the platforms
	Partial   bool      // the patterns leave out a part of some module
	Programs  []Program

	dirs   folders
	extent extent
}

// A Finding is a finding together with the file that it is in.
type Finding struct {
	finding.Finding
	File *File

	dirs folders
}

// A File is a source file of a first-party package.
type File struct {
	Path      string // absolute
	Test      bool
	Generated bool
	Config    *config.Config // the one that governs it

	Ignores       []directive.Ignore
	BadDirectives []ir.Note // role directives that could not be understood

	Problems []string // the messages of its syntax and type errors
	Gaps     []Gap

	// Settled means that every package that could import the file's was
	// analysed too. Only then is an ignore that suppressed nothing stale.
	Settled bool
}

// A Gap is a part of a file that was skipped, or analysed around something missing.
type Gap = salvage.Gap

// An Error names something that was asked for and was not analysed in full.
type Error struct {
	Package string // an import path, or else a pattern or the folder of a module
	Message string
}

// Path returns the absolute path of a position in the inventory.
func (r *Result) Path(at ir.Position) string { return r.dirs.path(at) }

// Path returns the absolute path of a position in f, its trace or its fix.
// Unlike [Result.Path] it is right even if two modules share an import path.
func (f Finding) Path(at ir.Position) string { return f.dirs.path(at) }

// File returns the analysed file at an absolute path, or nil.
func (r *Result) File(path string) *File {
	i, ok := slices.BinarySearchFunc(r.Files, path, func(f *File, path string) int { return cmp.Compare(f.Path, path) })
	if !ok {
		return nil
	}
	return r.Files[i]
}

// folders maps import paths to absolute folders.
type folders map[string]string

func (f folders) path(at ir.Position) string { return filepath.Join(f[at.Package], at.File) }

// finish sorts the result, and drops what several programs or variants repeat.
func (r *Result) finish() {
	slices.SortStableFunc(r.Findings, func(a, b Finding) int { return finding.ByWeight(a.Finding, b.Finding) })
	r.Findings = sortUnique(r.Findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File.Path, b.File.Path), cmp.Compare(a.Pos.Line, b.Pos.Line), cmp.Compare(a.Rule, b.Rule))
	})
	slices.SortStableFunc(r.Findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File.Path, b.File.Path), a.Pos.Compare(b.Pos))
	})
	r.Files = sortUnique(r.Files, func(a, b *File) int { return cmp.Compare(a.Path, b.Path) })
	r.Skipped = sortUnique(r.Skipped, func(a, b Skipped) int { return cmp.Compare(a.Path, b.Path) })
	r.Skipped = slices.DeleteFunc(r.Skipped, func(s Skipped) bool { return r.File(s.Path) != nil })
	byText := func(a, b Error) int {
		return cmp.Or(cmp.Compare(a.Package, b.Package), cmp.Compare(a.Message, b.Message))
	}
	r.Errors, r.Tolerated = sortUnique(r.Errors, byText), sortUnique(r.Tolerated, byText)
	r.Excluded = sortUnique(r.Excluded, cmp.Compare)
	r.Inventory.Nodes = sortNodes(r.Inventory.Nodes)
	// What is only a candidate in one program may be certain in another.
	r.Inventory.Candidates = slices.DeleteFunc(sortNodes(r.Inventory.Candidates), func(c inventory.Node) bool {
		return slices.ContainsFunc(r.Inventory.Nodes, func(n inventory.Node) bool { return n.ID == c.ID })
	})
	r.Inventory.Edges = sortUnique(r.Inventory.Edges, func(a, b inventory.Edge) int {
		return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To), cmp.Compare(a.Relation, b.Relation))
	})
}

func sortNodes(nodes []inventory.Node) []inventory.Node {
	nodes = sortUnique(nodes, func(a, b inventory.Node) int { return cmp.Compare(a.ID, b.ID) })
	slices.SortStableFunc(nodes, func(a, b inventory.Node) int { return a.Pos.Compare(b.Pos) })
	return nodes
}

// sortUnique sorts items, and keeps the first of those that compare equal.
func sortUnique[T any](items []T, compare func(a, b T) int) []T {
	slices.SortStableFunc(items, compare)
	return slices.CompactFunc(items, func(a, b T) bool { return compare(a, b) == 0 })
}
