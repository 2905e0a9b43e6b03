//go:build unix

package main

import (
	"context"
	"errors"
	"log"
	"os"
	"path/filepath"
)

// inHosts measures go vet and golangci-lint, with policylint and with an analyzer that only exports a fact.
func (b *bench) inHosts(ctx context.Context, m *module) error {
	ours, err1 := b.vet(m, "policylint")
	idle, err2 := b.vet(m, "idlevet")
	if err := errors.Join(err1, err2); err != nil {
		return err
	}
	if err := b.inHost(ctx, m, "go vet", ours, idle); err != nil {
		return err
	}
	ours, err1 = b.golangci("../.golangci-plugin.yml")
	idle, err2 = b.golangci("../hosttest/idle/golangci.yml")
	if err := errors.Join(err1, err2); err != nil {
		return err
	}
	return errors.Join(b.inHost(ctx, m, "golangci-lint", ours, idle), b.emptyCaches(m))
}

func (b *bench) inHost(ctx context.Context, m *module, host string, ours, idle linter) (err error) {
	log.Printf("%s: %s", m.name, host)
	// The first run of any analyzer also compiles the tests' packages, which is not its own cost.
	if _, err := goCommand(ctx, m.dir, "list", "-e", "-export", "-test", "./..."); err != nil {
		return err
	}
	var floor, first, second cost
	if floor, _, err = idle.measure(ctx, m.dir, b.cache("idle "+host)); err != nil {
		return err
	}
	if first, _, err = ours.measure(ctx, m.dir, b.cache(host)); err != nil {
		return err
	}
	if second, _, err = ours.measure(ctx, m.dir, b.cache(host)); err != nil {
		return err
	}
	b.report.addHost(m, host, first, second, floor)
	return nil
}

// vet returns go vet with a tool. Its results are in the build cache, by a hash of the tool,
// so a copy with bytes of its own at the end starts afresh, and spares the compiled code.
func (b *bench) vet(m *module, name string) (linter, error) {
	tool, err := os.ReadFile(b.path(name))
	if err != nil {
		return linter{}, err
	}
	copied := b.path(name + "-copy")
	return linter{[]string{"go", "vet", "-vettool=" + copied, "./..."}, "POLICYLINT_CACHE"}, os.WriteFile(copied, append(tool, m.dir...), 0o777)
}

func (b *bench) golangci(config string) (linter, error) {
	config, err := filepath.Abs(config)
	return linter{[]string{b.path("golangci-lint"), "run", "--allow-parallel-runners", "-c", config, "./..."}, "GOLANGCI_LINT_CACHE"}, err
}
