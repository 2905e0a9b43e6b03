//go:build unix

package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
)

type bench struct {
	options
	work   string
	report *report
}

func (b *bench) path(name string) string { return filepath.Join(b.work, name) }

// buildTools expects to run in the folder of this module.
func (b *bench) buildTools(ctx context.Context) error {
	log.Print("building the linters")
	tools := [][2]string{{"..", "./cmd/policylint"}, {".", "honnef.co/go/tools/cmd/staticcheck"}}
	if b.hosts {
		tools = append(tools, [2]string{"../hosttest", "./golangci-lint"}, [2]string{"../hosttest", "./idlevet"})
	}
	for _, tool := range tools {
		if _, err := goCommand(ctx, tool[0], "build", "-tags=golangci", "-o", b.work, tool[1]); err != nil {
			return err
		}
	}
	return nil
}

// A scenario is a state of the caches and the source, and what policylint may cost in it.
type scenario struct {
	name      string
	prepare   func(*bench, *module) error
	fresh     bool    // each linter gets an empty build cache
	cpuLimit  float64 // against staticcheck
	peakLimit float64 // likewise; 0 for none
}

// scenarios run in order: each starts from the caches that the one before has left.
var scenarios = []scenario{
	{name: "empty analysis cache", prepare: (*bench).emptyCaches, cpuLimit: 0.2, peakLimit: 1.5},
	{name: "nothing changed", prepare: func(*bench, *module) error { return nil }, cpuLimit: 0.6},
	{name: "statement added", prepare: func(_ *bench, m *module) error { return m.addStatement() }, cpuLimit: 0.2},
	{name: "function added", prepare: func(_ *bench, m *module) error { return m.addFunction() }, cpuLimit: 0.3},
	{name: "empty build cache too", prepare: (*bench).emptyCaches, fresh: true, cpuLimit: 0.25},
}

func (b *bench) emptyCaches(*module) error { return os.RemoveAll(b.path("caches")) }

func (b *bench) cache(name string) string { return filepath.Join(b.work, "caches", name) }

// compare measures m as the options say, and returns policylint's cost with an empty cache.
func (b *bench) compare(ctx context.Context, m *module) (first cost, err error) {
	log.Printf("%s: building", m.name)
	if err := m.prepare(ctx); err != nil {
		return first, err
	}
	if b.staticcheck {
		first, err = b.playAll(ctx, m)
	} else {
		first, err = b.withEmptyCache(ctx, m)
	}
	if err != nil {
		return first, err
	}
	if b.report.addSize(m, first); b.hosts {
		err = b.inHosts(ctx, m)
	}
	return first, err
}

// playAll measures m in each scenario, and returns policylint's cost in the first.
func (b *bench) playAll(ctx context.Context, m *module) (first cost, err error) {
	for i, s := range scenarios {
		if s.fresh && !b.fresh {
			continue
		}
		log.Printf("%s: %s", m.name, s.name)
		ours, theirs, err := b.play(ctx, m, s)
		if err != nil {
			return first, err
		}
		if b.report.addScenario(m, s, ours, theirs); i == 0 {
			first = ours
		}
	}
	return first, nil
}

// play lets the linters take turns, so that a busy spell falls on both.
func (b *bench) play(ctx context.Context, m *module, s scenario) (ours, theirs cost, err error) {
	runs := b.runs
	var ourEnv, theirEnv []string
	if s.fresh {
		runs, ourEnv, theirEnv = 1, []string{"GOCACHE=" + b.cache("go1")}, []string{"GOCACHE=" + b.cache("go2")}
	}
	ourCosts, theirCosts := make([]cost, runs), make([]cost, runs)
	for i := range runs {
		if err = s.prepare(b, m); err != nil {
			return ours, theirs, err
		}
		if ourCosts[i], err = b.policylint(ctx, m, ourEnv...); err != nil {
			return ours, theirs, err
		}
		staticcheck := linter{[]string{b.path("staticcheck"), "-tests=false", m.pattern}, "STATICCHECK_CACHE"}
		if theirCosts[i], _, err = staticcheck.measure(ctx, m.dir, b.cache("staticcheck"), theirEnv...); err != nil {
			return ours, theirs, err
		}
	}
	return median(ourCosts), median(theirCosts), nil
}

// policylint measures one run, which counts only if it found what is known to be there.
func (b *bench) policylint(ctx context.Context, m *module, env ...string) (cost, error) {
	l := linter{[]string{b.path("policylint"), "-format=json", m.pattern}, "POLICYLINT_CACHE"}
	c, out, failure := l.measure(ctx, m.dir, b.cache("policylint"), env...)
	var result struct {
		Findings []struct{}
		Errors   []struct{ Message string }
	}
	if err := json.Unmarshal(out, &result); err != nil {
		return c, cmp.Or(failure, err)
	}
	// An incomplete run is measured like any other, and marked.
	for _, e := range result.Errors {
		m.incomplete = true
		m.exhausted = m.exhausted || strings.Contains(e.Message, "ran out of its budget")
	}
	if m.flaws > 0 && len(result.Findings) != m.flaws {
		return c, fmt.Errorf("%s has %d flaws, but policylint gave %d findings", m.name, m.flaws, len(result.Findings))
	}
	return c, nil
}
