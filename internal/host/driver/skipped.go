package driver

import (
	"context"
	"slices"
)

// countSkipped counts the files that would silently drop out of the analysis.
// Most confinement code is built for Linux alone, and some of it needs cgo.
func (g *graph) countSkipped(ctx context.Context, s *scope) error {
	if g.target.GOOS == "linux" && g.target.CGO_ENABLED == "1" {
		return nil
	}
	linux := g.cmd
	linux.Env = slices.Concat(linux.Env, []string{"GOOS=linux", "CGO_ENABLED=1"})
	if g.target.GOARCH == "wasm" {
		linux.Env = append(linux.Env, "GOARCH=amd64")
	}
	pkgs, err := linux.Find(ctx, s.patterns())
	if err != nil {
		return err
	}
	present := make(map[string]bool)
	for _, n := range g.all {
		for _, path := range n.Sources() {
			present[path] = true
		}
	}
	skipped := &g.result.Skipped
	for _, p := range pkgs {
		for i, path := range p.Sources() {
			if present[path] {
				continue
			}
			skipped.GOOS = g.target.GOOS
			if needsCgo := i >= len(p.GoFiles); g.target.GOOS == "linux" || needsCgo && g.target.CGO_ENABLED != "1" {
				skipped.Cgo++
			} else {
				skipped.Linux++
			}
		}
	}
	return nil
}
