package policymap

import (
	"slices"

	"github.com/policylint/policylint/internal/roles/inventory"
)

// A roleStyle says how the nodes of one role are presented.
type roleStyle struct {
	Role    inventory.Role
	Heading string
	Colour  string
	column  int // in a diagram, from the left
}

// noColumn marks the roles that have no edges, and are listed beside the diagram.
const noColumn = -1

// roleStyles lists the roles in the order of every format.
var roleStyles = []roleStyle{
	{inventory.Decision, "Decisions", "#d6e6fb", 0},
	{inventory.Policy, "Policy", "#fdf0c4", 1},
	{inventory.Install, "Installs", "#e7dcf8", 2},
	{inventory.Entry, "Live entry points", "#d3f0f2", 3},
	{inventory.Ledger, "Ledgers", "#d7f0d5", 3},
	{inventory.Tool, "Tool boundaries", "#fde0c8", noColumn},
	{inventory.Confinement, "Signs of confinement", "#e8eaed", noColumn},
}

// rank returns the index of role in roleStyles, or -1.
func rank(role inventory.Role) int {
	return slices.IndexFunc(roleStyles, func(s roleStyle) bool { return s.Role == role })
}

// passive words each relation from the side of an edge's second node.
var passive = map[inventory.Relation]string{
	inventory.Reads:   "read by",
	inventory.Writes:  "written by",
	inventory.Reaches: "reached from",
	inventory.Covers:  "covered by",
	inventory.Records: "has a record in",
}
