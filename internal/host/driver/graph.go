package driver

import (
	"cmp"
	"context"
	"path/filepath"
	"sync"

	"github.com/policylint/policylint/internal/config"
	"github.com/policylint/policylint/internal/host/analyzer"
	"github.com/policylint/policylint/internal/host/driver/golist"
	"github.com/policylint/policylint/internal/host/driver/salvage"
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

	cgoRuns     sync.Map // by folder; see cgo
	listFailure error    // why cmd is a stand-in, if it is
}

// A node is a package and what has become of it.
type node struct {
	*golist.Package
	problems []typecheck.Problem
	unstable bool // see typecheck.Package

	// The rest is set for first-party packages.
	unit    *analyzer.Unit
	gaps    []salvage.Gap
	depth   int
	config  *config.Config
	irSum   digest
	decoded func() (*ir.Package, error)
}

func (n *node) rank() analyzer.Rank { return analyzer.Rank{Depth: n.depth, Path: n.Path()} }

// load lists the packages of s, and gives each first-party one a unit.
// It may leave files in the folder tmp.
func (g *graph) load(ctx context.Context, s *scope, tmp string) error {
	g.stage("listing", 0)
	pkgs, err := g.listAvailable(ctx, s, tmp)
	if err != nil {
		pkgs, err = g.listThroughStandIn(ctx, s, tmp, err)
	}
	if err != nil {
		return err
	}
	g.noteMatches(s, pkgs)
	g.nodes = make(map[*golist.Package]*node, len(pkgs))
	for _, p := range pkgs {
		n := &node{Package: p}
		g.nodes[p], g.all = n, append(g.all, n)
		if p.FirstParty() {
			g.own = append(g.own, n)
			for _, imported := range g.ownImports(n) {
				n.depth = max(n.depth, imported.depth+1)
			}
		}
	}
	g.findSkipped(s)
	return g.lower(ctx)
}

func (g *graph) list(ctx context.Context, s *scope) (_ []*golist.Package, err error) {
	if g.target, err = g.cmd.Target(ctx); err != nil {
		return nil, err
	}
	return g.cmd.Graph(ctx, s.patterns())
}

// listAvailable lists the packages, and leaves out each module that cannot be had and would take others with it.
func (g *graph) listAvailable(ctx context.Context, s *scope, tmp string) ([]*golist.Package, error) {
	first, refusal := g.list(ctx, s)
	cmd, pkgs, err := g.cmd, first, refusal
	for {
		obstacle := golist.Obstacle(s.patterns(), pkgs, err)
		if obstacle == nil {
			break
		}
		if cmd, err = cmd.Without(ctx, obstacle, cmp.Or(s.workFile, filepath.Join(s.dir, "go.mod")), tmp); err != nil {
			break
		}
		pkgs, err = cmd.Graph(ctx, s.patterns())
	}
	if err != nil {
		return first, refusal
	}
	g.cmd = cmd
	return pkgs, nil
}

// listThroughStandIn lists the packages of modules that the go command refused with an error.
func (g *graph) listThroughStandIn(ctx context.Context, s *scope, tmp string, refusal error) ([]*golist.Package, error) {
	standIns, err := g.cmd.StandIns(s.modules, s.workFile, tmp)
	if err != nil {
		return nil, refusal
	}
	for _, g.cmd = range standIns {
		if pkgs, err := g.list(ctx, s); err == nil {
			g.listFailure = refusal
			return pkgs, nil
		}
	}
	return nil, refusal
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
		if n.config, err = g.configOf(dir); err != nil {
			return err
		}
	}
	return nil
}
