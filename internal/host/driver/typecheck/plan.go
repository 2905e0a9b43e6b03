package typecheck

import (
	"context"
	"go/types"
	"slices"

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
