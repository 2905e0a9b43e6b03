package typecheck

import (
	"bufio"
	"go/token"
	"go/types"
	"io"
	"os"
	"slices"

	"golang.org/x/tools/go/gcexportdata"

	"github.com/policylint/policylint/internal/host/driver/golist"
)

// exports is the export data that the build cache holds for dependencies.
type exports struct {
	files    map[string]string // by ID
	usable   map[*golist.Package]bool
	packages map[string]*types.Package
}

func newExports(files map[string]string) *exports {
	return &exports{files, make(map[*golist.Package]bool), make(map[string]*types.Package)}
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

func (e *exports) read(fset *token.FileSet, p *golist.Package) (*types.Package, error) {
	file, err := os.Open(e.files[p.ID])
	if err != nil {
		return nil, err
	}
	defer file.Close()
	buffered := bufio.NewReader(file)
	var data io.Reader = buffered
	const archiveMagic = "!<arch>\n"
	if start, _ := buffered.Peek(len(archiveMagic)); string(start) == archiveMagic {
		//lint:ignore SA1019 before Go 1.28, go list -export names an archive
		if data, err = gcexportdata.NewReader(buffered); err != nil {
			return nil, err
		}
	}
	return gcexportdata.Read(data, fset, e.packages, p.ID)
}
