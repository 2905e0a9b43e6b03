// Package typecheck checks chosen packages in full, and learns the types of
// their imports as cheaply as it can: from export data where the build cache has
// it, and otherwise from source without function bodies. It compiles nothing.
//
// No error stops it: what is missing or wrong has the invalid type, in its own
// package and in those above.
package typecheck

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/policylint/policylint/internal/host/analyzer"
	"github.com/policylint/policylint/internal/host/driver/golist"
	"github.com/policylint/policylint/internal/host/driver/outline"
	"github.com/policylint/policylint/internal/host/driver/salvage"
)

// A Package is what came of checking a package. Only a target has syntax, which is fit for go/ssa.
type Package struct {
	salvage.Package
	Problems []Problem // its own, and none that the go command has named

	// Unstable means that it rests on a problem that its files and the
	// declarations of its imports do not determine, such as a missing C header.
	Unstable bool
}

// A Cgo returns what cgo makes of a package. Calls are concurrent.
type Cgo func(*golist.Package) ([]golist.Source, error)

// Run checks targets, and calls visit for each, and for each package below them
// whose problems would otherwise go unseen. The calls are concurrent, and the
// syntax is dropped after each, so only a few packages are in memory at a time.
func Run(ctx context.Context, cmd golist.Command, target golist.Target, cgo Cgo, targets []*golist.Package, visit func(*golist.Package, *Package)) error {
	l := &loader{fset: token.NewFileSet(), target: target, cgo: cgo}
	l.plan(ctx, cmd, targets)
	var wg sync.WaitGroup
	slots := make(chan struct{}, runtime.GOMAXPROCS(0))
	for _, n := range l.fromSource {
		wg.Go(func() {
			l.awaitImports(n)
			slots <- struct{}{}
			defer func() { <-slots }()
			if ctx.Err() != nil {
				close(n.done)
				return
			}
			checked := l.check(n)
			close(n.done)
			if n.target || len(checked.Problems) > 0 {
				visit(n.Package, checked)
			}
		})
	}
	wg.Wait()
	return ctx.Err()
}

type loader struct {
	fset       *token.FileSet
	target     golist.Target
	cgo        Cgo
	nodes      map[*golist.Package]*node
	fromSource []*node
}

// A node is a package whose types are needed.
type node struct {
	*golist.Package
	target bool
	fakeC  bool // cgo did not run, so what comes from C is unknown

	done     chan struct{}  // closed once the rest is final
	types    *types.Package // nil if the package is missing
	partial  bool           // some of its types may be invalid
	unstable bool
}

func (l *loader) awaitImports(n *node) {
	for _, p := range n.Imports {
		imported := l.nodes[p]
		<-imported.done
		n.partial = n.partial || imported.partial
		n.unstable = n.unstable || imported.unstable
	}
}

func (l *loader) check(n *node) (p *Package) {
	p = &Package{Package: salvage.Package{Fset: l.fset}}
	defer func() {
		if r := recover(); r != nil {
			p = &Package{Problems: []Problem{{Message: fmt.Sprintf("internal error in the type checker: %v", r)}}, Unstable: true}
			n.types, n.partial, n.unstable = nil, true, true
		}
	}()
	p.parse(n, l.sources(n, p))
	n.unstable = n.unstable || len(p.Problems) > 0

	errs := l.resolve(n, p)
	n.partial = n.partial || n.unstable || len(errs) > 0 || n.fakeC && !n.Standard
	switch {
	case !n.partial:
	case n.target:
		p.addCauses(n, p.Mend(errs))
	case !n.FirstParty() && len(errs) > 0:
		// The errors of a first-party package are kept with its unit.
		p.Info = analyzer.NewInfo(p.Files)
		causes, _ := p.Causes(l.resolve(n, p))
		p.addCauses(n, causes)
		n.unstable = n.unstable || len(causes) > 0
	}
	p.Unstable = n.unstable
	return p
}

// resolve runs the type checker on the files of p.
func (l *loader) resolve(n *node, p *Package) (errs []types.Error) {
	checker := types.Config{
		Importer:         importer{l, n},
		Sizes:            types.SizesFor("gc", l.target.GOARCH),
		IgnoreFuncBodies: !n.target,
		FakeImportC:      n.fakeC,
		Error:            func(err error) { errs = append(errs, err.(types.Error)) },
	}
	if n.target {
		p.Info = analyzer.NewInfo(p.Files)
	}
	if n.target && !n.NeedsNewerGo() {
		checker.GoVersion = n.GoVersion()
	}
	n.types, _ = checker.Check(n.Path(), l.fset, p.Files, p.Info)
	p.Types = n.types
	if n.fakeC && n.Standard {
		return nil // what the standard library exports does not depend on C
	}
	return errs
}

// sources returns the files to check: for those that import "C", what cgo makes of them if it can run.
func (l *loader) sources(n *node, p *Package) (sources []golist.Source) {
	paths := n.Sources()
	n.fakeC = len(n.CgoFiles) > 0
	var generated []golist.Source
	if n.fakeC && !n.Standard && n.Error == nil {
		var err error
		if generated, err = l.cgo(n.Package); err != nil {
			p.Problems = append(p.Problems, CgoProblem(err))
		} else {
			paths, n.fakeC = n.Abs(n.GoFiles), false
		}
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			p.Problems = append(p.Problems, Problem{Message: err.Error()})
			continue
		}
		sources = append(sources, golist.Source{Path: path, Text: text})
	}
	return append(sources, generated...)
}

// parse gives p all that parses of its files.
func (p *Package) parse(n *node, sources []golist.Source) {
	mode := parser.SkipObjectResolution
	if n.target {
		mode |= parser.ParseComments
	}
	for _, source := range sources {
		name, src := source.Path, source.Text
		var err error
		var file *ast.File
		if !n.target {
			file, err = parser.ParseFile(p.Fset, name, outline.Of(src), mode)
		}
		if n.target || err != nil { // only the whole file gives an error its true position
			file = p.parseWhole(name, src, mode)
		}
		switch {
		case file == nil:
		case file.Name.Name == cmp.Or(n.Name, file.Name.Name):
			p.Files = append(p.Files, file)
		default: // the go command has named the clash
			p.Gaps = append(p.Gaps, wholeFile(name, src))
		}
	}
}

func (p *Package) parseWhole(name string, src []byte, mode parser.Mode) *ast.File {
	file, gaps, err := salvage.Parse(p.Fset, name, src, mode)
	if err != nil {
		p.Problems = append(p.Problems, problemAt(err.Pos, err.Msg))
	}
	if file == nil {
		gaps = []salvage.Gap{wholeFile(name, src)}
	}
	p.Gaps = append(p.Gaps, gaps...)
	return file
}

func wholeFile(name string, src []byte) salvage.Gap {
	name = filepath.Base(name)
	return salvage.Gap{Name: name, File: name, First: 1, Last: 1 + bytes.Count(src, []byte("\n")), Skipped: true}
}
