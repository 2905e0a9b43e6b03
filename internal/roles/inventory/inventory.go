// Package inventory holds what the analysis understood of a program, as a graph.
package inventory

import "github.com/policylint/policylint/internal/ir"

// A Graph lists the inferred roles and how they relate.
type Graph struct {
	Nodes []Node
	Edges []Edge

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
)
