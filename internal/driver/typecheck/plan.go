package typecheck

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"go/types"
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/go/gcexportdata"

	"github.com/policylint/policylint/internal/driver/golist"
)

// plan makes a node for each package that targets need, and settles those that
// have export data. Reading that adds to the scopes of other packages, so it
// has to end before any checking starts.
func (l *loader) plan(ctx context.Context, cmd golist.Command, targets []*golist.Package) error {
	exports := newExports(ctx, cmd, targets)
	var add func(p *golist.Package) *node
	add = func(p *golist.Package) *node {
		if n, ok := l.nodes[p]; ok {
			return n
		}
		n := &node{Package: p, done: make(chan struct{})}
		l.nodes[p] = n
		switch {
		case p.ID == "unsafe":
			n.types = types.Unsafe
			close(n.done)
		case exports.has(p):
			n.types, n.err = exports.read(l, p)
			close(n.done)
		default:
			n.files = p.Sources()
			l.fromSource = append(l.fromSource, n)
			for _, imported := range p.Imports {
				add(imported)
			}
		}
		return n
	}
	for _, p := range targets {
		add(p).target = true
	}
	return l.runCgo(ctx, cmd)
}

// runCgo replaces the files of the packages that import "C" by what cgo makes of them.
func (l *loader) runCgo(ctx context.Context, cmd golist.Command) error {
	var pkgs []*golist.Package
	for _, n := range l.fromSource {
		if len(n.CgoFiles) > 0 && !n.Standard {
			pkgs = append(pkgs, n.Package)
		}
	}
	if len(pkgs) == 0 {
		return nil
	}
	processed, err := cmd.RunCgo(ctx, pkgs)
	if err != nil {
		return err
	}
	for _, p := range pkgs {
		switch n, out := l.nodes[p], processed[p.ID]; {
		case out != nil && out.Error != nil:
			n.err = fmt.Errorf("cgo failed: %s", strings.TrimSpace(strings.TrimPrefix(out.Error.Err, "# "+p.ID)))
		case out == nil || len(out.CompiledGoFiles) <= len(p.GoFiles):
			n.err = errors.New("cgo failed; go build gives the cause")
		default:
			n.files = out.Abs(slices.DeleteFunc(out.CompiledGoFiles, func(name string) bool { return strings.HasSuffix(name, ".s") }))
		}
	}
	return nil
}

// exports is the export data that the build cache holds for dependencies.
type exports struct {
	files    map[string]string // by ID
	usable   map[*golist.Package]bool
	packages map[string]*types.Package
}

func newExports(ctx context.Context, cmd golist.Command, targets []*golist.Package) *exports {
	e := &exports{usable: make(map[*golist.Package]bool), packages: make(map[string]*types.Package)}
	if paths := dependencies(targets); len(paths) > 0 {
		// Without an answer, everything is read from source.
		e.files, _ = cmd.Exports(ctx, paths)
	}
	return e
}

// dependencies returns the other packages that first-party code at or below targets imports.
func dependencies(targets []*golist.Package) (paths []string) {
	seen := make(map[*golist.Package]bool)
	for todo := slices.Clone(targets); len(todo) > 0; todo = todo[1:] {
		switch p := todo[0]; {
		case seen[p]:
		case p.FirstParty():
			todo = append(todo, p.Imports...)
		default:
			paths = append(paths, p.Path())
		}
		seen[todo[0]] = true
	}
	return paths
}

// has reports whether p and all below it can come from export data. That data
// brings its own copy of the types it mentions, which must not also come from source.
func (e *exports) has(p *golist.Package) bool {
	usable, known := e.usable[p]
	if !known {
		usable = p.ID == "unsafe" ||
			e.files[p.ID] != "" && !p.FirstParty() && !slices.ContainsFunc(p.Imports, func(q *golist.Package) bool { return !e.has(q) })
		e.usable[p] = usable
	}
	return usable
}

func (e *exports) read(l *loader, p *golist.Package) (*types.Package, error) {
	file, err := os.Open(e.files[p.ID])
	if err != nil {
		return nil, err
	}
	defer file.Close()
	r, err := gcexportdata.NewReader(bufio.NewReader(file))
	if err != nil {
		return nil, fmt.Errorf("reading export data: %w", err)
	}
	return gcexportdata.Read(r, l.fset, e.packages, p.ID)
}
