package analyzer_test

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/gcexportdata"

	"github.com/policylint/policylint/internal/host/analyzer"
	"github.com/policylint/policylint/internal/host/suite"
	"github.com/policylint/policylint/internal/testutil/fixture"
)

// This file drives the analyzers as Bazel's nogo does: one process for each
// package, in a sandbox that holds no other source and no go.mod, with types and
// facts in files, no module information, and no facts for the standard library.

const (
	actionArg = "analyse-package"
	appPath   = "example.com/app"
)

var buildOrder = []string{"rules", "egress", "gate", "runner", "wire", "."}

func TestMain(m *testing.M) {
	if len(os.Args) == 4 && os.Args[1] == actionArg {
		if err := (&action{dir: os.Args[2], outputs: os.Args[3]}).run(); err != nil {
			fmt.Print(err)
			os.Exit(1)
		}
		return
	}
	os.Exit(m.Run())
}

func TestOneProcessForEachPackage(t *testing.T) {
	t.Parallel()
	tree := fixture.Runtime(t)
	tree.Edit("rules/rules.go", "package rules\n", "package rules\n\nimport _ \"errors\"\n")
	outputs := t.TempDir()
	var sites []string
	for _, dir := range buildOrder {
		out, err := inSandbox(t, tree, dir, outputs)
		if err != nil {
			t.Fatalf("%s: %v: %s", dir, err, out)
		}
		for line := range strings.Lines(out) {
			sites = append(sites, strings.TrimSpace(line))
		}
	}
	tree.Expect(sites)
}

func TestMissingFactIsAnError(t *testing.T) {
	t.Parallel()
	tree, outputs := fixture.Runtime(t), t.TempDir()
	if out, err := inSandbox(t, tree, "rules", outputs); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	if err := os.Remove(filepath.Join(outputs, "rules.facts")); err != nil {
		t.Fatal(err)
	}
	// The failure reaches the importer's importers too.
	for _, dir := range []string{"runner", "wire"} {
		if out, err := inSandbox(t, tree, dir, outputs); err == nil || !strings.Contains(out, appPath+"/rules has not been analysed") {
			t.Errorf("%s gave %v: %s", dir, err, out)
		}
	}
}

// inSandbox analyses the package in a folder of tree, and returns what that prints.
func inSandbox(t *testing.T, tree *fixture.Tree, dir, outputs string) (string, error) {
	t.Helper()
	sandbox := fixture.New(t, "")
	paths, err := filepath.Glob(filepath.Join(tree.Dir, dir, "*.go"))
	for _, path := range paths {
		source, readErr := os.ReadFile(path)
		sandbox.Write(filepath.Join(dir, filepath.Base(path)), string(source))
		err = errors.Join(err, readErr)
	}
	self, selfErr := os.Executable()
	if err = errors.Join(err, selfErr); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(self, actionArg, dir, outputs)
	cmd.Dir = sandbox.Dir
	out, err := cmd.CombinedOutput()
	return strings.ReplaceAll(string(out), sandbox.Dir+"/", ""), errors.Join(err, os.RemoveAll(sandbox.Dir))
}

// An action analyses one package.
type action struct {
	dir, outputs string
	fset         *token.FileSet
	imported     map[string]*types.Package
}

func (a *action) output(pkgPath, ext string) string {
	return filepath.Join(a.outputs, filepath.Base(pkgPath)+ext)
}

func (a *action) Import(path string) (*types.Package, error) {
	if !strings.HasPrefix(path, appPath) {
		return importer.Default().Import(path)
	}
	data, err := os.ReadFile(a.output(path, ".types"))
	if err != nil {
		return nil, err
	}
	return gcexportdata.Read(bytes.NewReader(data), a.fset, a.imported, path)
}

func (a *action) run() error {
	pass, err := a.load()
	if err != nil {
		return err
	}
	var failure error
	pass.ImportPackageFact = func(pkg *types.Package, fact analysis.Fact) bool {
		data, err := os.ReadFile(a.output(pkg.Path(), ".facts"))
		return err == nil && gob.NewDecoder(bytes.NewReader(data)).Decode(fact) == nil
	}
	pass.ExportPackageFact = func(fact analysis.Fact) {
		var data bytes.Buffer
		failure = errors.Join(gob.NewEncoder(&data).Encode(fact), os.WriteFile(a.output(pass.Pkg.Path(), ".facts"), data.Bytes(), 0o666))
	}
	pass.Report = func(d analysis.Diagnostic) {
		at := a.fset.Position(d.Pos)
		fmt.Printf("%s:%d %s\n", at.Filename, at.Line, d.Category)
	}

	var analyse func(*analysis.Analyzer)
	analyse = func(analyzer *analysis.Analyzer) {
		if _, done := pass.ResultOf[analyzer]; done {
			return
		}
		for _, required := range analyzer.Requires {
			analyse(required)
		}
		pass.Analyzer = analyzer
		result, err := analyzer.Run(pass)
		if reflect.TypeOf(result) != analyzer.ResultType {
			err = fmt.Errorf("%s returned a %T", analyzer, result)
		}
		pass.ResultOf[analyzer], failure = result, errors.Join(failure, err)
	}
	for _, analyzer := range suite.Analyzers() {
		analyse(analyzer)
	}
	return failure
}

// load type-checks the package, and writes its export data.
func (a *action) load() (*analysis.Pass, error) {
	a.fset, a.imported = token.NewFileSet(), make(map[string]*types.Package)
	names, err := filepath.Glob(filepath.Join(a.dir, "*.go"))
	if err != nil {
		return nil, err
	}
	files := make([]*ast.File, len(names))
	for i, name := range names {
		if files[i], err = parser.ParseFile(a.fset, name, nil, parser.ParseComments); err != nil {
			return nil, err
		}
	}
	info := analyzer.NewInfo(files)
	pkg, err := (&types.Config{Importer: a}).Check(filepath.Join(appPath, a.dir), a.fset, files, info)
	if err != nil {
		return nil, err
	}
	var data bytes.Buffer
	err = errors.Join(gcexportdata.Write(&data, a.fset, pkg), os.WriteFile(a.output(pkg.Path(), ".types"), data.Bytes(), 0o666))
	return &analysis.Pass{Fset: a.fset, Files: files, Pkg: pkg, TypesInfo: info, ResultOf: make(map[*analysis.Analyzer]any)}, err
}
