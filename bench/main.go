//go:build unix

// Bench measures policylint beside staticcheck, and prints Markdown tables.
//
// Usage, from the root of the repository:
//
//	go run -C bench . [flags] [module folder ...]
//
// It measures copies of the given modules, and a generated one. The exit status
// is 1 if a limit is exceeded. See docs/performance.md for the method.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
)

type options struct {
	lines                     int
	runs                      int
	staticcheck, fresh, hosts bool
	modules                   []string
}

func main() {
	log.SetFlags(log.Ltime)
	var opts options
	flag.IntVar(&opts.lines, "lines", 300_000, "size of the generated module; 0 leaves it out")
	flag.IntVar(&opts.runs, "runs", 3, "runs of which to take the median")
	flag.BoolVar(&opts.staticcheck, "staticcheck", true, "compare with staticcheck in each state of the caches")
	flag.BoolVar(&opts.fresh, "fresh", true, "also measure with an empty build cache, once")
	flag.BoolVar(&opts.hosts, "hosts", true, "also measure under go vet and golangci-lint, once")
	flag.Parse()
	if opts.modules = flag.Args(); opts.runs < 1 {
		log.Fatal("-runs must be at least 1")
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	r := new(report)
	err := run(ctx, opts, r)
	fmt.Printf("%s, %s/%s, %d cores.\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	r.print(os.Stdout)
	if err != nil {
		log.Fatal(err)
	}
	if r.exceeded {
		log.Fatal("a limit is exceeded")
	}
}

func run(ctx context.Context, opts options, r *report) error {
	work, err := os.MkdirTemp("", "policylint-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	b := &bench{options: opts, work: work, report: r}
	if err := b.buildTools(ctx); err != nil {
		return err
	}
	for i, dir := range opts.modules {
		m, err := copyModule(dir, filepath.Join(work, fmt.Sprint("module", i)))
		if err == nil {
			_, err = b.compare(ctx, m)
		}
		if err != nil {
			return err
		}
	}
	if opts.lines == 0 {
		return nil
	}
	return b.grow(ctx)
}
