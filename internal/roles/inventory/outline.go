package inventory

import (
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/ir"
)

// An Outline holds the certain roles by symbol, so that it can be compared across edits.
// A function literal goes by the declaration that it lies in. Items may repeat.
type Outline struct {
	Decisions []Decider
	Policy    []Symbol
	Ways      []Way
	Tools     []Boundary
}

// Add appends the items of another program.
func (o *Outline) Add(other Outline) {
	o.Decisions = append(o.Decisions, other.Decisions...)
	o.Policy = append(o.Policy, other.Policy...)
	o.Ways = append(o.Ways, other.Ways...)
	o.Tools = append(o.Tools, other.Tools...)
}

// A Function is a declaration with a role.
type Function struct {
	Symbol Symbol
	Pos    ir.Position // of the code that has the role
	Users  []Symbol    // the other declarations that call it, or take it as a value
}

// A Decider is a decision, with the policy that it reads.
type Decider struct {
	Function
	Reads []Symbol
}

// A Way is a chain of calls from a live entry point to a change that may widen the policy.
type Way struct {
	Entry, Writer Function
	Chain         []Hop    // from the entry point to the writer
	Target        string   // the symbol of the policy, or words for what has none; empty for a declared install
	Ledgers       []Symbol // the functions that record the grant
}

// A Hop is one function on a way.
type Hop struct {
	Symbol Symbol
	Name   string // without the package; a literal's ends in its number
}

// A Boundary is where a tool is called or started.
type Boundary struct {
	Symbol Symbol
	Kind   ToolKind
}

// A ToolKind says how the symbol of a boundary leads to its tool.
type ToolKind string

const (
	Extension ToolKind = "extension" // a call of it runs the tool
	Child     ToolKind = "child"     // it starts the tool as a process
	Guest     ToolKind = "guest"     // it runs a script, a wasm module or a plugin, or gives it values
)

// WithoutTests returns the outline less the decisions and ways that lie in test files.
func (o Outline) WithoutTests() Outline {
	inTest := func(f Function) bool { return strings.HasSuffix(f.Pos.File, "_test.go") }
	o.Decisions = slices.DeleteFunc(slices.Clone(o.Decisions), func(d Decider) bool { return inTest(d.Function) })
	o.Ways = slices.DeleteFunc(slices.Clone(o.Ways), func(w Way) bool { return inTest(w.Entry) || inTest(w.Writer) })
	return o
}
