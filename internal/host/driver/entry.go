package driver

import (
	"context"
	"slices"
	"sync"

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

	// RestsOn holds, by ID, the problems of an unstable package and of all below it.
	// A dependency has no entry of its own, and a failure of cgo has to be tried again.
	RestsOn map[string][]typecheck.Problem
}

// restore gives the first-party packages what the cache has of them.
func (g *graph) restore(ctx context.Context, keys map[*node]unitKeys) {
	byID := make(map[string]*node, len(g.all))
	for _, n := range g.all {
		byID[n.ID] = n
	}
	stillHolds := func(e *entry) bool {
		for id, problems := range e.RestsOn {
			if n := byID[id]; n == nil || !g.failsAlike(ctx, n, problems) {
				return false
			}
		}
		return true
	}
	var mu sync.Mutex
	inParallel(g.own, func(n *node) {
		e := new(entry)
		isCached := g.cache.get(keys[n].stable, e) || g.cache.get(keys[n].exact, e)
		if !isCached || !stillHolds(e) {
			return
		}
		mu.Lock()
		defer mu.Unlock()
		n.unit, n.problems, n.gaps = e.Unit, e.Problems, e.Gaps
		for id, problems := range e.RestsOn {
			if below := byID[id]; !below.FirstParty() {
				below.problems = problems
			}
		}
	})
}

// failsAlike reports whether cgo still fails on n as one of the problems says, if any does.
func (g *graph) failsAlike(ctx context.Context, n *node, problems []typecheck.Problem) bool {
	i := slices.IndexFunc(problems, typecheck.Problem.IsOfCgo)
	if i < 0 {
		return true
	}
	_, err := g.cgo(ctx, n.Package)
	return err != nil && typecheck.CgoProblem(err) == problems[i]
}

// keep puts the packages that were lowered in the cache.
func (g *graph) keep(lowered []*golist.Package, keys map[*node]unitKeys) {
	// A file that was saved meanwhile must not leave its new code under the old key.
	now := g.unitKeys()
	inParallel(lowered, func(p *golist.Package) {
		n := g.nodes[p]
		e := entry{Unit: n.unit, Problems: n.problems, Gaps: n.gaps}
		before, after := keys[n].stable, now[n].stable
		if n.unstable {
			before, after, e.RestsOn = keys[n].exact, now[n].exact, g.problemsFrom(n)
		}
		if before == after {
			g.cache.put(before, e)
		}
	})
}

// problemsFrom returns, by ID, the problems of n and of all below it.
func (g *graph) problemsFrom(n *node) map[string][]typecheck.Problem {
	problems, seen := make(map[string][]typecheck.Problem), map[*node]bool{n: true}
	for todo := []*node{n}; len(todo) > 0; todo = todo[1:] {
		if n := todo[0]; len(n.problems) > 0 {
			problems[n.ID] = n.problems
		}
		for _, p := range todo[0].Imports {
			if below := g.nodes[p]; !seen[below] {
				todo, seen[below] = append(todo, below), true
			}
		}
	}
	return problems
}
