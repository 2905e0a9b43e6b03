// Package policy finds the decisions of a program, and the stored state that they read.
//
// A candidate is a function that tests a destination or an intercepted call against stored or constant
// rules, and acts on the outcome or returns it. Its evidence is weighed, and the policy is the backward
// slice from the rules of the candidates that are kept. Candidates are overapproximated. The weighing is
// a heuristic that errs both ways, and the slices are bounded, so policy that lies far from its test is missed.
package policy

import (
	"github.com/policylint/policylint/internal/analysis/memo"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/roles/confine"
	"github.com/policylint/policylint/internal/roles/declared"
	"github.com/policylint/policylint/internal/roles/live"
	"github.com/policylint/policylint/internal/roles/tool"
)

// Enforcement holds the decisions and the policy.
type Enforcement struct {
	*valueflow.Graph
	Decisions  []*Decision
	Candidates []*Decision // the decisions, and those that were rejected
	Policy     *Policy

	tools    *tool.Tools
	live     *live.Liveness
	signs    *confine.Signs
	declared declared.Roles
	outcomes outcomes

	sieves sieves

	tests        map[*program.Value]bool // those that may be checks
	hasTest      map[*program.Func]bool
	wrapsMatcher map[*program.Func]bool // the predicates that leave their test to a helper
	testing      map[*program.Func]bool // the functions that may run one
	candidates   map[*program.Func]*Decision
	decided      map[*program.Func]*Decision
	matches      map[*program.Value]bool // the operations in which decisions make their checks
	deciding     map[*program.Func]bool  // decisions, and the functions that may call one
	requests     map[*program.Type]bool  // the structs that bring certain decisions their subjects
	conditions   []Condition
	relayed      map[*program.Func]*Decision

	lookups      memo.Map[valueflow.Ref, []*program.Value]
	provenances  memo.Map[operand, provenance]
	subjects     memo.Map[valueflow.Site, *subject]
	choices      memo.Map[*program.Block, []*program.Value] // see chosenBy
	actions      memo.Map[*program.Func, *actions]
	refusals     memo.Map[*program.Block, *program.Value]
	lookupTables memo.Map[*program.Symbol, bool]
	wordings     memo.Map[string, bool]
}

// Find returns the decisions and the policy of a program.
func Find(g *valueflow.Graph, d declared.Roles, signs *confine.Signs, tools *tool.Tools, liveness *live.Liveness) *Enforcement {
	r := &Enforcement{
		Graph: g, declared: d, signs: signs, tools: tools, live: liveness,
		tests:        map[*program.Value]bool{},
		hasTest:      map[*program.Func]bool{},
		wrapsMatcher: map[*program.Func]bool{},
		candidates:   map[*program.Func]*Decision{},
		decided:      map[*program.Func]*Decision{},
		matches:      map[*program.Value]bool{},
	}
	r.indexOutcomes()
	r.sieves = r.newSieves()
	r.findDecisions()
	r.findPolicy()
	r.findMemory()
	return r
}

// IsCheck reports whether v is the lookup or comparison of some decision's Check.
func (r *Enforcement) IsCheck(v *program.Value) bool { return r.matches[v] }
