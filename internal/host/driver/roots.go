package driver

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/host/analyzer"
	"github.com/policylint/policylint/internal/host/suite"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/rule"
	"github.com/policylint/policylint/internal/rule/check"
)

// A batch is one or more roots that are linked and checked together. A root is a package
// that no other first-party package imports; its program holds every finding of the packages below it.
type batch struct {
	roots      []*node
	members    []*node
	extent     program.Extent
	result     check.Result
	incomplete error
}

// roots returns the roots, by ID.
func (g *graph) roots() (roots []*node) {
	imported := make(map[*node]bool)
	for _, n := range slices.Backward(g.own) {
		if !imported[n] {
			roots = append(roots, n)
		}
		for _, below := range g.ownImports(n) {
			imported[below] = true
		}
	}
	slices.SortFunc(roots, func(a, b *node) int { return cmp.Compare(a.ID, b.ID) })
	return roots
}

// batches divides the roots as [check.Batches] does.
func (g *graph) batches(roots []*node) (batches []*batch) {
	programs, listings := make([][]*node, len(roots)), make([]check.Listing, len(roots))
	for i, root := range roots {
		programs[i] = g.members(root)
		for _, n := range programs[i] {
			listings[i].Paths = append(listings[i].Paths, n.Path())
			listings[i].Files = append(listings[i].Files, len(n.GoFiles)+len(n.CgoFiles))
		}
		if !g.Tests { // the variants of a package for tests share its path
			listings[i].Kind = fmt.Sprint(root.Name == "main", root.config.Digest())
		}
	}
	for _, b := range check.Batches(listings) {
		next := &batch{members: check.Members(b, programs), extent: b.Extent}
		for _, i := range b.Programs {
			next.roots = append(next.roots, roots[i])
		}
		batches = append(batches, next)
	}
	return batches
}

// check gives each batch its result. They share their decoded packages.
func (g *graph) check(ctx context.Context, batches []*batch) error {
	for _, n := range g.own {
		encoded := n.unit.IR
		n.unit.IR = nil // so that it is freed once decoded
		n.irSum = sha256.Sum256(encoded)
		n.decoded = sync.OnceValues(func() (*ir.Package, error) { return ir.Decode(encoded) })
	}

	batches = slices.DeleteFunc(slices.Clone(batches), g.restoreResult)
	step := g.stage("checking", len(batches))
	done := make(chan struct{})
	go func() {
		defer close(done)
		inParallel(batches, func(b *batch) {
			if ctx.Err() == nil {
				b.result, b.incomplete = g.checkBatch(b)
			}
			if ctx.Err() == nil {
				step()
			}
		})
	}()
	// The rules cannot be stopped, so an interrupt leaves them behind.
	select {
	case <-done:
	case <-ctx.Done():
	}
	return ctx.Err()
}

// members returns n and its first-party imports, in the order of linking.
func (g *graph) members(n *node) []*node {
	members, seen := []*node{n}, map[*node]bool{n: true}
	for i := 0; i < len(members); i++ {
		for _, below := range g.ownImports(members[i]) {
			if !seen[below] {
				members, seen[below] = append(members, below), true
			}
		}
	}
	slices.SortFunc(members, func(a, b *node) int { return a.rank().Compare(b.rank()) })
	return members
}

// restoreResult gives b its result, if the cache has it.
func (g *graph) restoreResult(b *batch) bool {
	var cached outcome
	if !g.cache.get(g.resultKey(b), &cached) {
		return false
	}
	if b.result = cached.Result; cached.Incomplete != "" {
		b.incomplete = errors.New(cached.Incomplete)
	}
	return true
}

func (g *graph) checkBatch(b *batch) (v check.Result, err error) {
	members := b.members
	pkgs := make([]*ir.Package, len(members))
	for i, n := range members {
		if pkgs[i], err = n.decoded(); err != nil {
			return v, err
		}
	}
	opts := members[len(members)-1].config.Options()
	opts.Strict, opts.Extent = opts.Strict || g.Strict, b.extent
	opts.Disabled, opts.CountDisabled = disabledInAll(members), true
	var o outcome
	if o.Result, err = analyzer.Check(suite.Analyzers(), pkgs, opts); err != nil {
		o.Incomplete = err.Error()
	}
	g.cache.put(g.resultKey(b), o)
	return o.Result, err
}

// An outcome is what the cache keeps of a program. Budgets count steps, so an incomplete check would fail alike again.
type outcome struct {
	Result     check.Result
	Incomplete string
}

// disabledInAll returns the rule ids that no member wants. In a workspace, members may differ in their config.
func disabledInAll(members []*node) []string {
	return slices.DeleteFunc(rule.IDs(), func(id string) bool {
		return slices.ContainsFunc(members, func(n *node) bool { return !n.config.Disabled(id) })
	})
}

// inParallel calls f for each item, on as many goroutines as can run at once.
func inParallel[T any](items []T, f func(T)) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, item := range items {
		group.Go(func() error { f(item); return nil })
	}
	_ = group.Wait() // f cannot fail
}
