package typecheck

import (
	"cmp"
	"errors"
	"go/types"
	"path"
	"strings"

	"golang.org/x/mod/module"
)

// An importer serves the imports of one package, which are all done.
type importer struct {
	*loader
	from *node
}

// Import gives an empty package with its error, and the checker then accepts any name from that.
func (i importer) Import(path string) (*types.Package, error) {
	id := cmp.Or(i.from.ImportMap[path], path)
	for _, p := range i.from.Imports {
		if imported := i.nodes[p].types; p.ID == id && imported != nil {
			return imported, nil
		}
	}
	return types.NewPackage(path, usualName(path)), errors.New("it did not load")
}

// usualName returns the name that a package with an import path has by convention.
func usualName(importPath string) string {
	if prefix, _, ok := module.SplitPathVersion(importPath); ok {
		importPath = prefix
	}
	name := strings.TrimPrefix(path.Base(importPath), "go-")
	if end := strings.IndexAny(name, ".-"); end > 0 {
		return name[:end]
	}
	return name
}
