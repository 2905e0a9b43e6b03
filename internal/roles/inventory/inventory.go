// Package inventory holds what the analysis understood of a program, as a graph.
package inventory

import (
	"github.com/policylint/policylint/internal/ir"
)

// A Graph lists the inferred roles and how they relate.
type Graph struct {
	Nodes []Node
	Edges []Edge

	// Routes are the ways to widen the policy. They may repeat.
	Routes []Route

	// Candidates are the code that just missed a role, or has it only doubtfully. Their evidence says why.
	Candidates []Node
}

// A Node is one piece of code or state that has a role.
type Node struct {
	ID       string // unique, and the same in every program that links the code
	Role     Role
	Name     string // in the user's identifiers, such as "(*Engine).IsHostAllowed"
	Pos      ir.Position
	Evidence string // why it has the role
}

// A Role is the part that a node plays in confining a tool.
type Role string

const (
	Confinement Role = "confinement" // a sign that the program confines something
	Decision    Role = "decision"
	Policy      Role = "policy"
	Tool        Role = "tool" // a boundary at which a tool is called or started
	Install     Role = "install"
	Entry       Role = "entry" // a live entry point that reaches an install
	Ledger      Role = "ledger"
)

// An Edge relates two nodes by their ids.
type Edge struct {
	From, To string
	Relation Relation
}

// A Relation reads from an edge's first node to its second.
type Relation string

const (
	Reads   Relation = "reads"   // a decision reads policy
	Writes  Relation = "writes"  // an install writes policy
	Reaches Relation = "reaches" // an entry reaches an install
	Covers  Relation = "covers"  // a ledger records the grant of an install
	Records Relation = "records" // it does so, but not soundly on every route; only the map tells this from Covers
)

// A Route leads from an entry point to an install that may widen the policy. It names nodes by their ids.
type Route struct {
	Entry, Install string
	Target         string // what the install writes
	Ledgers        []string
	Record         Record
	Doubtful       bool // the entry point or the install is
}

// A Record says how the grant on a route is recorded. The worse ones come first.
type Record uint8

const (
	Missing Record = iota + 1
	Late
	Unchecked
	Volatile
	Mismatch
	NotJudged // the rule is disabled, or did not finish
	Replay    // the grant comes from the ledger, so it needs no record
	InTime
)

var recordNames = [...]string{
	Missing: "missing", Late: "late", Unchecked: "unchecked", Volatile: "volatile", Mismatch: "mismatch",
	NotJudged: "not-judged", Replay: "replay", InTime: "in-time",
}

func (r Record) String() string { return recordNames[r] }

// RecordOf returns what a finding of a rule says of the record. Only the ledger rules say anything against it.
func RecordOf(rule string) Record {
	for r := Missing; r < NotJudged; r++ {
		if rule == "ledger-"+r.String() {
			return r
		}
	}
	return InTime
}

// IsSound reports whether the route is shown to leave no grant unrecorded.
func (r Record) IsSound() bool { return r >= Replay }
