// Package generate writes a module of any size whose sandbox code grows with it.
//
// The module is one program made of cells. Each cell has a policy with its
// decision and ledger, a runner of tools and child processes, an HTTP API and a
// store of ordinary code. All share the interfaces of one base package, and
// each cell's store imports that of an earlier cell. Every tenth cell has one flaw
// for each pass.
package generate

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"text/template"
)

//go:embed templates
var templateFiles embed.FS

var templates = template.Must(template.ParseFS(templateFiles, "templates/*"))

// A Summary describes a module that was written.
type Summary struct {
	Lines int
	Flaws int
}

// A cell is the data of the templates for one cell.
type cell struct {
	ID, Parent int
	Flawed     bool
}

const flawsPerCell = 3

// Module writes into dir a module of at least so many lines, and at most one cell more.
func Module(dir string, lines int) (Summary, error) {
	w := &writer{dir: dir}
	w.render("go.mod", "go.mod", nil)
	w.render("base/base.go", "base", nil)
	var cells []cell
	for id := 0; w.err == nil && w.Lines < lines; id++ {
		c := cell{ID: id, Parent: (id - 1) / 2, Flawed: id%10 == 0}
		for _, pkg := range []string{"policy", "runner", "store", "api"} {
			w.render(fmt.Sprintf("cell%d/%s/%[2]s.go", id, pkg), pkg, c)
		}
		if cells = append(cells, c); c.Flawed {
			w.Flaws += flawsPerCell
		}
	}
	w.render("main.go", "main", cells)
	return w.Summary, w.err
}

// CopyMain gives the module in dir more main packages, each over all of its libraries.
func CopyMain(dir string, copies int) error {
	text, err := os.ReadFile(filepath.Join(dir, "main.go"))
	for i := 0; i < copies && err == nil; i++ {
		folder := filepath.Join(dir, "cmd", fmt.Sprint("main", i))
		// The addresses differ, so that no two programs are the same.
		main := bytes.Replace(text, []byte("admin.sock"), fmt.Appendf(nil, "admin%d.sock", i), 1)
		err = errors.Join(os.MkdirAll(folder, 0o777), os.WriteFile(filepath.Join(folder, "main.go"), main, 0o666))
	}
	return err
}

// A writer keeps its first error.
type writer struct {
	Summary
	dir string
	err error
}

func (w *writer) render(name, template string, data any) {
	var text bytes.Buffer
	path := filepath.Join(w.dir, name)
	if w.err == nil {
		w.err = templates.ExecuteTemplate(&text, template+".tmpl", data)
	}
	if w.err == nil {
		w.err = os.MkdirAll(filepath.Dir(path), 0o777)
	}
	if w.err == nil {
		w.err = os.WriteFile(path, text.Bytes(), 0o666)
	}
	w.Lines += bytes.Count(text.Bytes(), []byte("\n"))
}
