// Package policy finds the decisions of a program, and the stored state that they read.
package policy

import (
	"github.com/policylint/policylint/internal/analysis/memo"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/roles/declared"
	"github.com/policylint/policylint/internal/roles/live"
	"github.com/policylint/policylint/internal/roles/tool"
)

// Enforcement holds the decisions and the policy.
type Enforcement struct {
	*valueflow.Graph
	Decisions []*Decision
	Policy    *Policy

	tools    *tool.Tools
	live     *live.Liveness
	declared declared.Roles
	outcomes outcomes
	decided  map[*program.Func]*Decision
	matches  map[*program.Value]bool // the operations in which decisions make their checks
	deciding map[*program.Func]bool  // decisions, and the functions that may call one
	levers   []Lever
	holdings memo.Map[operand, holding]
	judged   memo.Map[operand, bool]
	dialled  memo.Map[*program.Func, map[*program.Value]bool]
}

// Find returns the decisions and the policy of a program.
func Find(g *valueflow.Graph, d declared.Roles, tools *tool.Tools, liveness *live.Liveness) *Enforcement {
	r := &Enforcement{Graph: g, declared: d, tools: tools, live: liveness}
	r.findDecisions()
	r.findPolicy()
	r.findMemory()
	return r
}

// IsCheck reports whether a decision holds what it judges against its rules in v.
func (r *Enforcement) IsCheck(v *program.Value) bool { return r.matches[v] }
