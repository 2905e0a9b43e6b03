// Package finding defines what the rules report, free of any host or output format.
package finding

import "github.com/policylint/policylint/internal/ir"

// A Finding is one flaw, placed on the line that its maintainer would change.
type Finding struct {
	Rule     string // such as "ledger-late"
	Pos      ir.Position
	Function string // the declaration around Pos; it anchors the fingerprint
	Message  string // holds no line number, and does not yet end in the rule id
	Trace    []Step
	Remedy   string
	Fix      *Fix // nil unless a mechanical fix is certain

	Confidence Confidence
	Severity   Severity // a rule sets it only to go below the severity of its id
}

// A Step is one stop on the path that makes a finding true.
type Step struct {
	Pos      ir.Position
	Function string // the declaration around Pos, if the step is an instruction
	Message  string
}

// A Fix describes an edit to one operand of a call or return statement.
// Rules see no syntax, so they state the intent and leave the text to the host.
type Fix struct {
	Kind    FixKind
	At      ir.Position // the opening parenthesis of the call, or the return keyword
	Operand int         // the argument or result, from 0, not counting a receiver
	Flag    string      // for AddFlag: a constant in the package of the called function
}

// A FixKind says what a Fix does to its operand x.
type FixKind uint8

const (
	CloneSlice FixKind = iota + 1 // slices.Clone(x)
	CloneMap                      // maps.Clone(x)
	AddFlag                       // x|pkg.Flag
)
