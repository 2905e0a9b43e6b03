package driver

import (
	"context"

	"github.com/policylint/policylint/internal/host/analyzer"
	"github.com/policylint/policylint/internal/host/driver/golist"
	"github.com/policylint/policylint/internal/host/driver/typecheck"
)

// lower gives each first-party package that has no error yet a unit or an error.
func (g *graph) lower(ctx context.Context) error {
	keys := g.unitKeys()
	inParallel(g.own, func(n *node) {
		if unit := new(analyzer.Unit); n.err == nil && g.cache.get(keys[n], unit) {
			n.unit = unit
		}
	})
	var missing []*golist.Package
	for _, n := range g.own {
		if n.err == nil && n.unit == nil {
			missing = append(missing, n.Package)
		}
	}
	if len(missing) == 0 {
		return nil
	}

	step := g.stage("loading", len(missing))
	err := typecheck.Run(ctx, g.cmd, g.target.GOARCH, missing, func(p *golist.Package, checked *typecheck.Package, err error) {
		defer step()
		n := g.nodes[p]
		if n.err = err; err == nil {
			n.unit, n.err = analyzer.Lower(checked.Fset, checked.Files, checked.Types, checked.Info)
		}
	})
	if err != nil {
		return err
	}

	// A file that was saved meanwhile must not leave its new code under the old key.
	now := g.unitKeys()
	inParallel(missing, func(p *golist.Package) {
		if n := g.nodes[p]; n.err == nil && now[n] == keys[n] {
			g.cache.put(keys[n], n.unit)
		}
	})
	return nil
}
