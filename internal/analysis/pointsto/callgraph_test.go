package pointsto_test

import (
	"go/token"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/tools/go/callgraph"
	"golang.org/x/tools/go/callgraph/vta"
	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/ssa/ssautil"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/testutil/programtest"
)

const dynamicFixture = "./testdata/dynamic/..."

// TestResolveIsPrecise checks the calls whose want comments list all their targets.
func TestResolveIsPrecise(t *testing.T) {
	f := programtest.Load(t, dynamicFixture)
	for v := range f.Values() {
		if want := f.Want(v.Pos()); want != "" && (v.Op == ir.Invoke || v.Op == ir.Apply) {
			var names []string
			for _, callee := range v.Callees() {
				names = append(names, callee.Symbol.Name)
			}
			if got := programtest.List(names); got != want {
				t.Errorf("%s:%d: got %q, want %q", v.Pos().File, v.Pos().Line, got, want)
			}
		}
	}
	if callers := f.Func(t, "Unused.Speak").Callers; len(callers) > 0 {
		t.Errorf("a type that is never made is called at %v", callers[0].Pos())
	}
}

// An edge leads from the line of a call to the line of a declaration, so that neither side's naming matters.
type edge struct{ from, to ir.Position }

func lineOf(at ir.Position) ir.Position {
	return ir.Position{File: at.File, Line: at.Line}
}

func TestResolveCoversVTA(t *testing.T) {
	f := programtest.Load(t, dynamicFixture)
	resolved := map[edge]bool{}
	for v := range f.Values() {
		if v.IsCall() {
			for _, callee := range declared(v, nil) {
				resolved[edge{lineOf(v.Pos()), lineOf(callee.Pos())}] = true
			}
		}
	}

	prog, _ := ssautil.Packages(f.Sources, ssa.InstantiateGenerics)
	prog.Build()
	position := func(pos token.Pos) ir.Position {
		at := prog.Fset.Position(pos)
		return ir.Position{File: filepath.Base(at.Filename), Line: at.Line}
	}
	compared := 0
	for fn, node := range vta.CallGraph(ssautil.AllFunctions(prog), nil).Nodes {
		for _, out := range node.Out {
			if isWrapper(fn) || !out.Pos().IsValid() {
				continue
			}
			for _, callee := range unwrapped(out.Callee, nil) {
				compared++
				if e := (edge{position(out.Pos()), position(callee.Pos())}); !resolved[e] {
					t.Errorf("%s:%d: only VTA finds the call of %s", e.from.File, e.from.Line, callee)
				}
			}
		}
	}
	if compared < 40 {
		t.Errorf("VTA found only %d calls", compared)
	}
}

// declared returns the callees of a call, seen through the wrappers of promoted methods.
func declared(call *program.Value, within []*program.Func) (fns []*program.Func) {
	for _, callee := range call.Callees() {
		fns = append(fns, callee)
		if callee.Pos().Line != 0 || slices.Contains(within, callee) {
			continue
		}
		for _, v := range callee.Values {
			if v.IsCall() {
				fns = append(fns, declared(v, append(within, callee))...)
			}
		}
	}
	return fns
}

func isWrapper(fn *ssa.Function) bool { return fn.Syntax() == nil }

// unwrapped returns the functions with source that a node stands for.
func unwrapped(node *callgraph.Node, within []*callgraph.Node) (fns []*ssa.Function) {
	if !isWrapper(node.Func) {
		return []*ssa.Function{node.Func}
	}
	if !slices.Contains(within, node) {
		for _, out := range node.Out {
			fns = append(fns, unwrapped(out.Callee, append(within, node))...)
		}
	}
	return fns
}
