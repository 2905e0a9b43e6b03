// Package typecheck checks chosen packages in full, and learns the types of
// their imports as cheaply as it can: from export data where the build cache has
// it, and otherwise from source without function bodies. It compiles nothing.
package typecheck

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"runtime"
	"slices"
	"sync"

	"github.com/policylint/policylint/internal/host/analyzer"
	"github.com/policylint/policylint/internal/host/driver/golist"
	"github.com/policylint/policylint/internal/host/driver/outline"
)

// A Package is a package that was checked in full and has no errors.
type Package struct {
	Fset  *token.FileSet
	Files []*ast.File
	Types *types.Package
	Info  *types.Info
}

// An ImportError says that a package was not checked because an import failed.
type ImportError struct {
	Import *golist.Package
	Cause  error
}

func (e *ImportError) Error() string {
	if e.Import.FirstParty() {
		// That package has an error of its own.
		return fmt.Sprintf("not analysed, because it imports %s, which did not load", e.Import.Path())
	}
	cause := e.Cause
	for inner, ok := cause.(*ImportError); ok; inner, ok = cause.(*ImportError) {
		cause = inner.Cause
	}
	return fmt.Sprintf("cannot import %s: %v", e.Import.Path(), cause)
}

// Run checks targets, and calls visit for each with the package or the reason
// why there is none. The calls are concurrent, and the syntax is dropped after
// each, so only a few packages are in memory at a time.
func Run(ctx context.Context, cmd golist.Command, goarch string, targets []*golist.Package, visit func(*golist.Package, *Package, error)) error {
	l := &loader{fset: token.NewFileSet(), sizes: types.SizesFor("gc", goarch)}
	if err := l.plan(ctx, cmd, targets); err != nil {
		return err
	}
	var wg sync.WaitGroup
	slots := make(chan struct{}, runtime.GOMAXPROCS(0))
	for _, n := range l.fromSource {
		wg.Go(func() {
			n.err = cmp.Or(l.awaitImports(n), n.err)
			slots <- struct{}{}
			defer func() { <-slots }()

			var checked *Package
			if n.err = cmp.Or(ctx.Err(), n.err); n.err == nil {
				checked, n.err = l.check(n)
			}
			close(n.done)
			if n.target {
				visit(n.Package, checked, n.err)
			}
		})
	}
	wg.Wait()
	return ctx.Err()
}

type loader struct {
	fset       *token.FileSet
	sizes      types.Sizes
	nodes      map[*golist.Package]*node
	fromSource []*node
}

// A node is a package whose types are needed.
type node struct {
	*golist.Package
	target bool
	files  []string

	done  chan struct{} // closed once types or err is final
	types *types.Package
	err   error
}

func (l *loader) awaitImports(n *node) error {
	for _, p := range n.Imports {
		imported := l.nodes[p]
		if <-imported.done; imported.err != nil {
			return &ImportError{p, imported.err}
		}
	}
	return nil
}

func (l *loader) check(n *node) (p *Package, err error) {
	defer func() {
		if r := recover(); r != nil {
			p, err = nil, fmt.Errorf("internal error in the type checker: %v", r)
		}
	}()
	p = &Package{Fset: l.fset}
	for _, name := range n.files {
		file, err := l.parse(name, n.target)
		if err != nil {
			return nil, err
		}
		p.Files = append(p.Files, file)
	}

	var errs []error
	checker := types.Config{
		Importer:         importer{l, n},
		Sizes:            l.sizes,
		IgnoreFuncBodies: !n.target,
		// What the standard library exports does not depend on C.
		FakeImportC: n.Standard && len(n.CgoFiles) > 0,
		Error:       func(err error) { errs = append(errs, err) },
	}
	if n.target {
		checker.GoVersion, p.Info = n.GoVersion(), analyzer.NewInfo(p.Files)
	}
	n.types, _ = checker.Check(n.Path(), l.fset, p.Files, p.Info)
	p.Types = n.types
	if len(errs) == 0 || checker.FakeImportC {
		return p, nil
	}
	return nil, summarise(errs, n.target)
}

func (l *loader) parse(name string, whole bool) (*ast.File, error) {
	src, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	if whole {
		return parser.ParseFile(l.fset, name, src, parser.ParseComments|parser.SkipObjectResolution)
	}
	if file, err := parser.ParseFile(l.fset, name, outline.Of(src), parser.SkipObjectResolution); err == nil {
		return file, nil
	}
	// Only the whole file gives the error its true position.
	return parser.ParseFile(l.fset, name, src, parser.SkipObjectResolution)
}

// summarise returns the first of errs. Its line is of no use if it is that of an outline.
func summarise(errs []error, exact bool) error {
	first := errs[0]
	if e, ok := errors.AsType[types.Error](first); ok && !exact {
		first = fmt.Errorf("%s: %s", e.Fset.Position(e.Pos).Filename, e.Msg)
	}
	if len(errs) > 1 {
		return fmt.Errorf("%w (and %d more)", first, len(errs)-1)
	}
	return first
}

// An importer serves the imports of one package, which are all done.
type importer struct {
	*loader
	from *node
}

func (i importer) Import(path string) (*types.Package, error) {
	id := cmp.Or(i.from.ImportMap[path], path)
	at := slices.IndexFunc(i.from.Imports, func(p *golist.Package) bool { return p.ID == id })
	if at < 0 {
		return nil, errors.New("the go command did not list it")
	}
	return i.nodes[i.from.Imports[at]].types, nil
}
