// Package tool finds the code that a runtime confines, and the places where the two meet.
//
// A child process or a dynamic call is a tool only with evidence, such as a sandbox around it or the name of
// its interface. Tools are thus underapproximated, and the user can declare those that are missed.
package tool

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/memo"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/declared"
)

// Tools holds the children, the boundaries to tools in the same process, and the replies to intercepted calls.
type Tools struct {
	*valueflow.Graph
	Children   []*Child // those that are tools
	Helpers    []*Child // those that nothing shows to be
	Boundaries []*Boundary
	BuiltIn    []*BuiltIn
	GuestCalls []*program.Value // the calls of a library that run a wasm or script guest
	Replies    []*Reply

	declared    declared.Roles
	starts      *program.Sites // of children and guests
	choices     map[*program.Block]Reply
	commands    memo.Map[string, [][]string] // by script; many children may share the helper that is given one
	readsMemory memo.Map[*program.Value, bool]
	launchers   memo.Value[[]*model.Launcher]
	options     memo.Value[[]*Option]
}

// Find returns the tools of a program.
func Find(g *valueflow.Graph, d declared.Roles) *Tools {
	r := &Tools{Graph: g, declared: d}
	r.findBoundaries()
	r.GuestCalls = slices.DeleteFunc(slices.Clone(g.Calls(model.RunGuest)), r.isWithdrawn)
	r.findChildren()
	r.findReplies()
	r.findChoices()
	return r
}

// isWithdrawn reports whether the user says that the function around v leads to no tool.
func (r *Tools) isWithdrawn(v *program.Value) bool {
	return len(r.declared) > 0 && r.declared.Withdraws("tool", v.Func().Outermost().Symbol)
}
