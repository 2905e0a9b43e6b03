package driver

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/config"
	"github.com/policylint/policylint/internal/roles/inventory"
	"github.com/policylint/policylint/internal/roles/reviewed"
)

// A Program is a root package with its first-party imports, and its roles by symbol.
type Program struct {
	Root      string
	IsCommand bool
	Config    *config.Config // that of the root
	Outline   inventory.Outline
	Symbols   reviewed.Symbols
}

// An extent says which code a run has seen.
type extent struct {
	intact  map[string]bool // by import path: whether the package has all of its declarations
	modules []string        // the paths of the modules that were listed in full
	trees   []string        // the absolute folders that a pattern covers, with all below them
}

// noteExtent adds the packages of the graph.
func (g *graph) noteExtent(s *scope) {
	e := &g.result.extent
	g.result.Partial = g.result.Partial || !s.whole()
	for _, n := range g.own {
		isIntact := len(n.unit.Files) > 0 && !slices.ContainsFunc(n.gaps, func(gap Gap) bool { return gap.Skipped })
		if isIntact || n.Error != nil || len(n.problems) > 0 {
			e.intact[n.Path()] = isIntact
		}
		if n.Module != nil && slices.Contains(s.modules, n.Module.Dir) && !slices.Contains(e.modules, n.Module.Path) {
			e.modules = append(e.modules, n.Module.Path)
		}
	}
}

// IsWhole reports whether all the code in an absolute folder, and below it, was analysed.
func (r *Result) IsWhole(dir string) bool {
	return !r.Partial && len(r.Errors) == 0 && slices.ContainsFunc(r.extent.trees, func(tree string) bool {
		rel, err := filepath.Rel(tree, dir)
		return err == nil && filepath.IsLocal(rel)
	})
}

// Covers reports whether the run would have seen a symbol of the project in the absolute folder dir, if it existed.
func (r *Result) Covers(symbol inventory.Symbol, dir string) bool {
	path := symbol.Package()
	if isIntact, ok := r.extent.intact[path]; ok {
		return isIntact
	}
	inModule := slices.ContainsFunc(r.extent.modules, func(module string) bool { return strings.HasPrefix(path+"/", module+"/") })
	return r.IsWhole(dir) || inModule && !r.Partial && len(r.Errors) == 0
}
