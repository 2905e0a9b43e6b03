package analyzer

import (
	"bytes"
	"compress/flate"
	"fmt"
	"go/ast"
	"go/build"
	"go/types"
	"io"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/policylint/policylint/internal/ir"
)

// A programFact says that a package and its first-party imports consist of
// these members. It repeats the facts of the imports, because go vet hands an
// analyzer only those of direct ones. That of a dependency is empty.
type programFact struct {
	Members  []member // by rank, so the package itself is last
	Reported []Site   // sorted
	Failure  string   // why the package could not be lowered
	ForTests bool     // it is a variant that only tests import, and was not lowered
}

// A member is a unit, and where it was when it was lowered.
type member struct {
	Unit   *Unit // with its IR deflated, since each importer gets a copy
	Depth  int
	Module string
	Dir    string // may be stale, if the fact comes from a cache
}

func (*programFact) AFact() {}

func (p *programFact) String() string { return fmt.Sprintf("program(%d packages)", len(p.Members)) }

func (m member) rank() Rank { return Rank{m.Depth, m.Unit.Path} }

func (p *programFact) root() member { return p.Members[len(p.Members)-1] }

// importsForTests reports whether the package is itself a variant that only tests import.
func importsForTests(pass *analysis.Pass) bool {
	return slices.ContainsFunc(pass.Pkg.Imports(), func(imported *types.Package) bool {
		var q programFact
		return pass.ImportPackageFact(imported, &q) && q.ForTests
	})
}

// assemble fills p from the facts of the imports and from files, which are some of those of pass.
func (p *programFact) assemble(pass *analysis.Pass, files []*ast.File) (err error) {
	defer recoverInto(&err)
	pkg, info, err := typesOf(pass, files)
	if err != nil {
		return err
	}
	self := member{Module: modulePath(pass), Dir: packageDir(pass)}
	for _, imported := range pkg.Imports() {
		var q programFact
		switch {
		case !pass.ImportPackageFact(imported, &q) && needsFact(pass, imported.Path()):
			return fmt.Errorf("the import %s has not been analysed: the driver gave no fact for it", imported.Path())
		case q.Failure != "":
			return fmt.Errorf("import %s: %s", imported.Path(), q.Failure)
		case len(q.Members) > 0:
			self.Depth = max(self.Depth, q.root().Depth+1)
			p.Members = append(p.Members, q.Members...)
			p.Reported = append(p.Reported, q.Reported...)
		}
	}
	if self.Unit, err = Lower(pass.Fset, files, pkg, info, build.Default.GOOS+"/"+build.Default.GOARCH); err != nil {
		return err
	}
	self.Unit.IR = deflate(self.Unit.IR)
	slices.SortFunc(p.Members, func(a, b member) int { return a.rank().Compare(b.rank()) })
	p.Members = slices.CompactFunc(p.Members, func(a, b member) bool { return a.rank() == b.rank() })
	p.Members = append(p.Members, self)
	slices.SortFunc(p.Reported, Site.Compare)
	p.Reported = slices.Compact(p.Reported)
	return nil
}

func (p *programFact) decode() ([]*ir.Package, error) {
	pkgs := make([]*ir.Package, len(p.Members))
	for i, m := range p.Members {
		encoded, err := io.ReadAll(flate.NewReader(bytes.NewReader(m.Unit.IR)))
		if err == nil {
			pkgs[i], err = ir.Decode(encoded)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", m.Unit.Path, err)
		}
	}
	return pkgs, nil
}

// deflate cannot fail, since the level is valid and the writer is a buffer.
func deflate(data []byte) []byte {
	var out bytes.Buffer
	w, _ := flate.NewWriter(&out, flate.BestSpeed)
	_, _ = w.Write(data)
	_ = w.Close()
	return out.Bytes()
}

// claim notes that site is reported, and says whether it was not before.
func (p *programFact) claim(site Site) bool {
	i, reported := slices.BinarySearchFunc(p.Reported, site, Site.Compare)
	if !reported {
		p.Reported = slices.Insert(p.Reported, i, site)
	}
	return !reported
}
