package typecheck

import (
	"context"
	"go/types"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/host/driver/golist"
)

// plan makes a node for each package that targets need, and settles those that
// have export data. Reading that adds to the scopes of other packages, so it
// has to end before any checking starts.
func (l *loader) plan(ctx context.Context, cmd golist.Command, targets []*golist.Package) {
	var files map[string]string
	if paths := dependencies(targets); len(paths) > 0 {
		files, _ = cmd.Exports(ctx, paths) // without an answer, everything comes from source
	}
	if !l.addNodes(targets, newExports(files)) {
		// The build cache is damaged, or was written by a newer compiler.
		l.addNodes(targets, newExports(nil))
	}
	l.runCgo(ctx, cmd)
}

// addNodes starts the graph afresh, and reports whether all export data could be read.
func (l *loader) addNodes(targets []*golist.Package, exports *exports) bool {
	l.nodes, l.fromSource = make(map[*golist.Package]*node), nil
	readable := true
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
		case p.Missing():
			n.partial = true
			close(n.done)
		case exports.has(p):
			var err error
			n.types, err = exports.read(l.fset, p)
			readable = readable && err == nil
			close(n.done)
		default:
			n.files, n.fakeC = p.Sources(), len(p.CgoFiles) > 0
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
	return readable
}

// runCgo replaces the files of the packages that import "C" by what cgo makes of them.
// The go command does not run it for a package that has an error.
func (l *loader) runCgo(ctx context.Context, cmd golist.Command) {
	var pkgs []*golist.Package
	for _, n := range l.fromSource {
		if n.fakeC && !n.Standard && n.Error == nil {
			pkgs = append(pkgs, n.Package)
		}
	}
	if len(pkgs) == 0 {
		return
	}
	processed, err := cmd.RunCgo(ctx, l.target, pkgs)
	for _, p := range pkgs {
		switch n, out := l.nodes[p], processed[p.ID]; {
		case err != nil:
			n.cgoError = "cgo failed: " + err.Error()
		case out != nil && out.Error != nil:
			n.cgoError = "cgo failed: " + strings.TrimSpace(strings.TrimPrefix(out.Error.Err, "# "+p.ID))
		case out == nil || len(out.CompiledGoFiles) <= len(p.GoFiles):
			if !restsOnError(p, processed, make(map[*golist.Package]bool)) {
				n.cgoError = "cgo failed; go build gives the cause"
			}
		default:
			n.files = out.Abs(slices.DeleteFunc(out.CompiledGoFiles, func(name string) bool { return strings.HasSuffix(name, ".s") }))
			n.fakeC = false
		}
	}
}

// restsOnError reports whether a package below p has an error, for which the go command gives up on p too.
func restsOnError(p *golist.Package, processed map[string]*golist.Package, seen map[*golist.Package]bool) bool {
	if seen[p] {
		return false
	}
	seen[p] = true
	if out := processed[p.ID]; p.Error != nil || out != nil && out.Error != nil {
		return true
	}
	return slices.ContainsFunc(p.Imports, func(q *golist.Package) bool { return restsOnError(q, processed, seen) })
}

// dependencies returns the other packages that first-party code at or below targets imports.
func dependencies(targets []*golist.Package) (paths []string) {
	seen := make(map[*golist.Package]bool)
	for todo := slices.Clone(targets); len(todo) > 0; todo = todo[1:] {
		switch p := todo[0]; {
		case seen[p], p.Missing():
		case p.FirstParty():
			todo = append(todo, p.Imports...)
		default:
			paths = append(paths, p.Path())
		}
		seen[todo[0]] = true
	}
	return paths
}
