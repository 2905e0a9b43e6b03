package driver

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/policylint/policylint/internal/host/analyzer"
	"github.com/policylint/policylint/internal/host/suite"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/rule"
	"github.com/policylint/policylint/internal/rule/check"
)

// A root is a package that no other first-party package imports.
// Its program holds every finding of the packages below it.
type root struct {
	*node
	members    []*node
	borrowed   []string // see check.Options
	verdict    check.Verdict
	incomplete error
}

// roots returns the roots, by ID.
func (g *graph) roots() (roots []*root) {
	imported := make(map[*node]bool)
	for _, n := range slices.Backward(g.own) {
		if !imported[n] {
			roots = append(roots, &root{node: n})
		}
		for _, below := range g.ownImports(n) {
			imported[below] = true
		}
	}
	slices.SortFunc(roots, func(a, b *root) int { return cmp.Compare(a.ID, b.ID) })
	return roots
}

// check gives each root its verdict. Programs share their decoded packages.
func (g *graph) check(ctx context.Context, roots []*root) error {
	for _, n := range g.own {
		encoded := n.unit.IR
		n.unit.IR = nil // so that it is freed once decoded
		n.irSum = sha256.Sum256(encoded)
		n.decoded = sync.OnceValues(func() (*ir.Package, error) { return ir.Decode(encoded) })
	}

	g.share(roots)
	roots = slices.DeleteFunc(slices.Clone(roots), g.restoreVerdict)
	step := g.stage("checking", len(roots))
	done := make(chan struct{})
	go func() {
		defer close(done)
		inParallel(roots, func(r *root) {
			if ctx.Err() == nil {
				r.verdict, r.incomplete = g.verdict(r)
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

// share gives each root its members, and leaves the code in them that it does not use to the largest program that has it.
func (g *graph) share(roots []*root) {
	paths := make([][]string, len(roots))
	for i, r := range roots {
		r.members = g.members(r.node)
		for _, n := range r.members {
			paths[i] = append(paths[i], n.Path())
		}
	}
	for i, borrowed := range check.Borrowed(paths) {
		roots[i].borrowed = slices.DeleteFunc(borrowed, func(path string) bool { return path == roots[i].Path() })
	}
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

// restoreVerdict gives r its verdict, if the cache has it.
func (g *graph) restoreVerdict(r *root) bool {
	var cached outcome
	if !g.cache.get(g.verdictKey(r), &cached) {
		return false
	}
	if r.verdict = cached.Verdict; cached.Incomplete != "" {
		r.incomplete = errors.New(cached.Incomplete)
	}
	return true
}

func (g *graph) verdict(r *root) (v check.Verdict, err error) {
	members := r.members
	pkgs := make([]*ir.Package, len(members))
	for i, n := range members {
		if pkgs[i], err = n.decoded(); err != nil {
			return v, err
		}
	}
	opts := members[len(members)-1].config.Options()
	opts.Strict, opts.Borrowed = opts.Strict || g.Strict, r.borrowed
	opts.Disabled, opts.CountDisabled = disabledInAll(members), true
	var o outcome
	if o.Verdict, err = analyzer.Check(suite.Analyzers(), pkgs, opts); err != nil {
		o.Incomplete = err.Error()
	}
	g.cache.put(g.verdictKey(r), o)
	return o.Verdict, err
}

// An outcome is what the cache keeps of a program. Budgets count steps, so an incomplete check would fail alike again.
type outcome struct {
	Verdict    check.Verdict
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
