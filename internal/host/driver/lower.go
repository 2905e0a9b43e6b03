package driver

import (
	"context"
	"go/token"
	"go/types"

	"github.com/policylint/policylint/internal/host/analyzer"
	"github.com/policylint/policylint/internal/host/driver/golist"
	"github.com/policylint/policylint/internal/host/driver/salvage"
	"github.com/policylint/policylint/internal/host/driver/typecheck"
)

// lower gives each first-party package a unit, and each package its problems.
func (g *graph) lower(ctx context.Context) error {
	keys, platform := g.unitKeys(), g.target.GOOS+"/"+g.target.GOARCH
	g.restore(ctx, keys)
	var targets []*golist.Package
	for _, n := range g.own {
		if n.Missing() {
			n.unit = emptyUnit(n, platform)
		} else if n.unit == nil {
			targets = append(targets, n.Package)
		}
	}
	if len(targets) == 0 {
		return nil
	}

	step := g.stage("loading", len(targets))
	cgo := func(p *golist.Package) ([]golist.Source, error) { return g.cgo(ctx, p) }
	err := typecheck.Run(ctx, g.cmd, g.target, cgo, targets, func(p *golist.Package, checked *typecheck.Package) {
		n := g.nodes[p]
		if p.FirstParty() && n.unit != nil {
			return // its entry had its problems
		}
		n.problems, n.unstable = checked.Problems, checked.Unstable
		if p.FirstParty() {
			n.lower(&checked.Package, platform)
			step()
		}
	})
	if err == nil {
		g.keep(targets, keys)
	}
	return err
}

func (n *node) lower(p *salvage.Package, platform string) {
	if p.Types != nil {
		err := p.Build(func() (err error) {
			n.unit, err = analyzer.Lower(p.Fset, p.Files, p.Types, p.Info, platform)
			return err
		})
		if err != nil {
			n.problems = append(n.problems, typecheck.Problem{Message: err.Error()})
		}
	}
	if n.gaps = p.Gaps; n.unit == nil {
		n.unit = emptyUnit(n, platform)
		n.problems = append(n.problems, typecheck.Problem{Message: "all of the package was skipped"})
	}
}

// emptyUnit returns a unit without code, which still ties a package's importers to its imports.
func emptyUnit(n *node, platform string) *analyzer.Unit {
	unit, _ := analyzer.Lower(token.NewFileSet(), nil, types.NewPackage(n.Path(), n.Name), analyzer.NewInfo(nil), platform) // there is nothing to fail on
	return unit
}
