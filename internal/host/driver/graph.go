package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/policylint/policylint/internal/config"
	"github.com/policylint/policylint/internal/host/analyzer"
	"github.com/policylint/policylint/internal/host/driver/golist"
	"github.com/policylint/policylint/internal/host/driver/typecheck"
	"github.com/policylint/policylint/internal/ir"
)

// A graph holds the packages of one scope.
type graph struct {
	*run
	cmd    golist.Command
	target golist.Target
	all    []*node // each after its imports
	own    []*node // the first-party ones among them
	nodes  map[*golist.Package]*node
}

// A node is a package and what has become of it.
type node struct {
	*golist.Package
	err error // why it did not load

	// The rest is set for first-party packages.
	unit    *analyzer.Unit
	depth   int
	config  *config.Config
	irSum   digest
	decoded func() (*ir.Package, error)
}

func (n *node) rank() analyzer.Rank { return analyzer.Rank{Depth: n.depth, Path: n.Path()} }

// load lists the packages of s, and leaves each first-party one with a unit or an error.
func (g *graph) load(ctx context.Context, s *scope) (err error) {
	g.stage("listing", 0)
	if g.target, err = g.cmd.Target(ctx); err != nil {
		return err
	}
	pkgs, err := g.cmd.Graph(ctx, s.patterns())
	if err != nil {
		return err
	}
	g.noteMatches(s, pkgs)
	g.nodes = make(map[*golist.Package]*node, len(pkgs))
	for _, p := range pkgs {
		n := &node{Package: p, err: g.listError(p)}
		g.nodes[p], g.all = n, append(g.all, n)
		if p.FirstParty() {
			g.own = append(g.own, n)
			for _, imported := range g.ownImports(n) {
				n.depth = max(n.depth, imported.depth+1)
			}
		}
	}
	if err := g.countSkipped(ctx, s); err != nil {
		return err
	}
	g.spreadErrors()
	if err := g.lower(ctx); err != nil {
		return err
	}
	g.spreadErrors()
	return nil
}

func (g *graph) listError(p *golist.Package) error {
	switch e := p.Error; {
	case e == nil:
		return nil
	case e.Pos == "":
		return errors.New(strings.TrimSpace(e.Err))
	case filepath.IsAbs(e.Pos):
		return fmt.Errorf("%s: %s", e.Pos, strings.TrimSpace(e.Err))
	default:
		return fmt.Errorf("%s: %s", filepath.Join(g.cmd.Dir, e.Pos), strings.TrimSpace(e.Err))
	}
}

// spreadErrors fails the importers of failed packages. That holds even for one
// whose unit is in the cache, or the result would depend on the cache.
func (g *graph) spreadErrors() {
	for _, n := range g.all {
		if n.Error != nil {
			continue
		}
		for _, p := range n.Imports {
			if err := g.nodes[p].err; err != nil {
				n.err = &typecheck.ImportError{Import: p, Cause: err}
				break
			}
		}
	}
}

func (g *graph) ownImports(n *node) (own []*node) {
	for _, p := range n.Imports {
		if p.FirstParty() {
			own = append(own, g.nodes[p])
		}
	}
	return own
}

// configure gives each first-party package its config.
func (g *graph) configure() (err error) {
	for _, n := range g.own {
		dir := n.Dir
		if n.Module != nil {
			dir = n.Module.Dir
		}
		if n.config = cmp.Or(g.Config, g.configs[dir]); n.config == nil {
			if n.config, err = config.Discover(dir); err != nil {
				return err
			}
			g.configs[dir] = n.config
		}
	}
	return nil
}
