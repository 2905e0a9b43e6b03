//go:build unix

package main

import (
	"context"
	"fmt"

	"github.com/policylint/policylint/bench/generate"
)

// grow compares the linters on the generated module. It then compares policylint with itself:
// on a tenth of that module, and on that tenth with ten main packages.
func (b *bench) grow(ctx context.Context) error {
	small, smallCost, err := b.alone(ctx, "small", 1)
	if err != nil {
		return err
	}
	const factor = 10
	_, manyCost, err := b.alone(ctx, "many", factor)
	if err != nil {
		return err
	}
	large, err := b.generated("large", b.lines)
	if err != nil {
		return err
	}
	largeCost, err := b.compare(ctx, large)
	if err != nil {
		return err
	}
	b.report.addGrowth(fmt.Sprintf("from %d to %d lines", small.lines, large.lines), smallCost, largeCost)
	b.report.addGrowth(fmt.Sprintf("from 1 to %d main packages", factor), smallCost, manyCost)
	return nil
}

// alone measures policylint, with an empty cache, on a tenth of the generated module that has some main packages.
func (b *bench) alone(ctx context.Context, folder string, mains int) (*module, cost, error) {
	m, err := b.generated(folder, b.lines/10)
	if err != nil {
		return nil, cost{}, err
	}
	if err := generate.CopyMain(m.dir, mains-1); err != nil {
		return nil, cost{}, err
	}
	if err := m.prepare(ctx); err != nil {
		return nil, cost{}, err
	}
	c, err := b.withEmptyCache(ctx, m)
	return m, c, err
}

func (b *bench) withEmptyCache(ctx context.Context, m *module) (_ cost, err error) {
	costs := make([]cost, b.runs)
	for i := range costs {
		if err := b.emptyCaches(m); err != nil {
			return cost{}, err
		}
		if costs[i], err = b.policylint(ctx, m); err != nil {
			return cost{}, err
		}
	}
	return median(costs), nil
}

func (b *bench) generated(folder string, lines int) (*module, error) {
	summary, err := generate.Module(b.path(folder), lines)
	return &module{name: "generated", dir: b.path(folder), flaws: summary.Flaws}, err
}
