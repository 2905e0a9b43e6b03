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

// An entry is what the cache keeps of a first-party package.
type entry struct {
	Unit     *analyzer.Unit
	Problems []typecheck.Problem
	Gaps     []salvage.Gap
}

// lower gives each first-party package a unit, and each package its problems.
func (g *graph) lower(ctx context.Context) error {
	keys, platform := g.unitKeys(), g.target.GOOS+"/"+g.target.GOARCH
	inParallel(g.own, func(n *node) {
		if e := new(entry); n.Missing() {
			n.unit = emptyUnit(n, platform)
		} else if g.cache.get(keys[n], e) {
			n.unit, n.problems, n.gaps = e.Unit, e.Problems, e.Gaps
		}
	})
	var targets []*golist.Package
	for _, n := range g.own {
		if n.unit == nil {
			targets = append(targets, n.Package)
		}
	}
	if len(targets) == 0 {
		return nil
	}

	step := g.stage("loading", len(targets))
	err := typecheck.Run(ctx, g.cmd, g.target, targets, func(p *golist.Package, checked *typecheck.Package) {
		n := g.nodes[p]
		n.problems, n.unstable = append(n.problems, checked.Problems...), checked.Unstable
		if p.FirstParty() && n.unit == nil {
			n.lower(&checked.Package, platform)
			step()
		}
	})
	if err != nil {
		return err
	}

	// A file that was saved meanwhile must not leave its new code under the old key.
	now := g.unitKeys()
	inParallel(targets, func(p *golist.Package) {
		if n := g.nodes[p]; !n.unstable && now[n] == keys[n] {
			g.cache.put(keys[n], entry{n.unit, n.problems, n.gaps})
		}
	})
	return nil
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
