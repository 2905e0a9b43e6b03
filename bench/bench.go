//go:build unix

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/policylint/policylint/bench/generate"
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
		tools = append(tools, [2]string{"../hosttest", "./golangci-lint"})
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
	{name: "empty analysis cache", prepare: (*bench).emptyCaches, cpuLimit: 0.25, peakLimit: 1.5},
	{name: "nothing changed", prepare: func(*bench, *module) error { return nil }, cpuLimit: 1},
	{name: "statement added", prepare: func(_ *bench, m *module) error { return m.addStatement() }, cpuLimit: 0.3},
	{name: "function added", prepare: func(_ *bench, m *module) error { return m.addFunction() }, cpuLimit: 0.3},
	{name: "empty build cache too", prepare: (*bench).emptyCaches, fresh: true, cpuLimit: 0.25},
}

func (b *bench) emptyCaches(*module) error { return os.RemoveAll(b.path("caches")) }

func (b *bench) cache(name string) string { return filepath.Join(b.work, "caches", name) }

// compare measures m in each scenario, and returns policylint's cost in the first.
func (b *bench) compare(ctx context.Context, m *module) (first cost, err error) {
	log.Printf("%s: building", m.name)
	if err := m.prepare(ctx); err != nil {
		return first, err
	}
	var yardstick cost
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
			first, yardstick = ours, theirs
		}
	}
	if b.hosts {
		err = b.inHosts(ctx, m, yardstick)
	}
	return first, err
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
	c, out, err := l.measure(ctx, m.dir, b.cache("policylint"), env...)
	if err != nil {
		return c, err
	}
	var result struct{ Findings []struct{} }
	if err := json.Unmarshal(out, &result); err != nil {
		return c, err
	}
	if m.flaws > 0 && len(result.Findings) != m.flaws {
		return c, fmt.Errorf("%s has %d flaws, but policylint gave %d findings", m.name, m.flaws, len(result.Findings))
	}
	return c, nil
}

// inHosts measures the analyzers under go vet and golangci-lint, first and second run.
func (b *bench) inHosts(ctx context.Context, m *module, staticcheck cost) error {
	config, err := filepath.Abs("../.golangci-plugin.yml")
	// go vet keeps its results in the build cache, by a hash of the tool. A tool
	// with bytes of its own at the end starts afresh, and spares the compiled code.
	tool, readErr := os.ReadFile(b.path("policylint"))
	if err = errors.Join(err, readErr, os.WriteFile(b.path("vettool"), append(tool, m.dir...), 0o777)); err != nil {
		return err
	}
	for _, host := range []struct {
		name string
		linter
	}{
		{"go vet", linter{[]string{"go", "vet", "-vettool=" + b.path("vettool"), "./..."}, "POLICYLINT_CACHE"}},
		{"golangci-lint", linter{[]string{b.path("golangci-lint"), "run", "--allow-parallel-runners", "-c", config, "./..."}, "GOLANGCI_LINT_CACHE"}},
	} {
		log.Printf("%s: %s", m.name, host.name)
		var costs [2]cost
		for i := range costs {
			if costs[i], _, err = host.measure(ctx, m.dir, b.cache(host.name)); err != nil {
				return err
			}
		}
		b.report.addHost(m, host.name, costs[0], costs[1], staticcheck)
	}
	return b.emptyCaches(m)
}

// grow compares the linters on the generated module, and policylint with itself on a tenth of it.
func (b *bench) grow(ctx context.Context) error {
	small, err := b.generated("small", b.lines/10)
	if err != nil {
		return err
	}
	if err := small.prepare(ctx); err != nil {
		return err
	}
	costs := make([]cost, b.runs)
	for i := range costs {
		if err := b.emptyCaches(small); err != nil {
			return err
		}
		if costs[i], err = b.policylint(ctx, small); err != nil {
			return err
		}
	}
	large, err := b.generated("large", b.lines)
	if err != nil {
		return err
	}
	largeCost, err := b.compare(ctx, large)
	if err == nil {
		b.report.addGrowth(small, large, median(costs), largeCost)
	}
	return err
}

func (b *bench) generated(folder string, lines int) (*module, error) {
	summary, err := generate.Module(b.path(folder), lines)
	return &module{name: "generated", dir: b.path(folder), flaws: summary.Flaws}, err
}
