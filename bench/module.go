//go:build unix

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// A module is a scratch copy of the code to lint.
type module struct {
	name, dir string
	flaws     int // how many findings policylint must give; 0 if unknown

	pattern string // by import path: with "./..." policylint alone would cover nested modules
	lines   int
	edited  string // a file of the package that most others depend on

	incomplete, exhausted bool // some run of policylint had an error; one was of its budget
}

func (m *module) String() string {
	if m.incomplete {
		return fmt.Sprintf("%s, %d lines, incomplete", m.name, m.lines)
	}
	return fmt.Sprintf("%s, %d lines", m.name, m.lines)
}

func copyModule(from, to string) (*module, error) {
	if _, err := os.Stat(filepath.Join(from, "go.mod")); err != nil {
		return nil, fmt.Errorf("%s is not a module (a relative path starts in bench/): %w", from, err)
	}
	return &module{name: filepath.Base(from), dir: to}, os.CopyFS(to, os.DirFS(from))
}

// prepare fills the build cache, counts the lines, and picks the file to edit.
func (m *module) prepare(ctx context.Context) error {
	path, err := goCommand(ctx, m.dir, "list", "-m")
	if err != nil {
		return err
	}
	m.pattern = string(bytes.TrimSpace(path)) + "/..."
	out, err := goCommand(ctx, m.dir, "list", "-e", "-export", "-json=ImportPath,Dir,GoFiles,CgoFiles,Deps,Export", m.pattern)
	if err != nil {
		return err
	}
	type listed struct {
		ImportPath, Dir         string
		GoFiles, CgoFiles, Deps []string
	}
	var pkgs []listed
	dependents := make(map[string]int)
	for d := json.NewDecoder(bytes.NewReader(out)); d.More(); {
		var p listed
		if err := d.Decode(&p); err != nil {
			return err
		}
		pkgs = append(pkgs, p)
		for _, dep := range p.Deps {
			dependents[dep]++
		}
	}
	slices.SortStableFunc(pkgs, func(a, b listed) int { return dependents[b.ImportPath] - dependents[a.ImportPath] })
	for _, p := range pkgs {
		for _, name := range slices.Concat(p.GoFiles, p.CgoFiles) {
			src, err := os.ReadFile(filepath.Join(p.Dir, name))
			if err != nil {
				return err
			}
			if m.lines += bytes.Count(src, []byte("\n")); m.edited == "" && firstBody(src) > 0 {
				m.edited = filepath.Join(p.Dir, name)
			}
		}
	}
	if m.edited == "" {
		return errors.New("the module has no function to edit")
	}
	return nil
}

// firstBody returns the offset at which the statements of the first function start, or 0.
func firstBody(src []byte) int {
	file, err := parser.ParseFile(token.NewFileSet(), "", src, parser.SkipObjectResolution)
	if err != nil {
		return 0
	}
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil {
			return int(fn.Body.Lbrace-file.FileStart) + 1
		}
	}
	return 0
}

// Both edits hold the time, so that no cache has seen their outcome before.

func (m *module) addStatement() error {
	return m.edit(func(src []byte) []byte {
		return slices.Insert(src, firstBody(src), fmt.Appendf(nil, "println(int64(%d));", time.Now().UnixNano())...)
	})
}

func (m *module) addFunction() error {
	return m.edit(func(src []byte) []byte { return fmt.Appendf(src, "\nfunc Added%d() {}\n", time.Now().UnixNano()) })
}

func (m *module) edit(change func([]byte) []byte) error {
	src, err := os.ReadFile(m.edited)
	if err != nil {
		return err
	}
	return os.WriteFile(m.edited, change(src), 0o666)
}
