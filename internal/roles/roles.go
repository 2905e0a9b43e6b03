// Package roles infers, once for all passes, the parts that code plays in confining a tool.
//
// The order is fixed, since each step needs the last: confinement (without it,
// stop), tools, live entry points, decisions, policy, installs, ledgers. Each
// has a package of its own, whose comment says in which direction it errs.
package roles

import (
	"fmt"

	"github.com/policylint/policylint/internal/analysis/memo"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/roles/confine"
	"github.com/policylint/policylint/internal/roles/declared"
	"github.com/policylint/policylint/internal/roles/install"
	"github.com/policylint/policylint/internal/roles/ledger"
	"github.com/policylint/policylint/internal/roles/live"
	"github.com/policylint/policylint/internal/roles/policy"
	"github.com/policylint/policylint/internal/roles/tool"
)

// Roles holds what was inferred of a program that confines something.
type Roles struct {
	*valueflow.Graph
	*tool.Tools
	*live.Liveness
	*policy.Enforcement
	Installer   *install.Finder
	Ledgers     *ledger.Finder
	Strict      bool
	Confinement *confine.Sign // the first sign of it

	declared declared.Roles

	escalated   memo.Map[*live.Entry, *Escalation]
	promoted    memo.Map[*live.Entry, *live.Entry]
	escalations []*Escalation // worked out on first use
	nested      *nesting      // likewise
}

// Infer returns the roles in a linked program, or nil if it confines nothing.
// An error means that the roles could not be inferred.
// Configured maps a role to the symbols that the user declares to have it.
func Infer(p *program.Program, configured map[string][]string, strict bool) (*Roles, error) {
	d := declared.Collect(p, configured)
	signs := confine.Find(p, d)
	if signs == nil {
		return nil, nil
	}
	g := valueflow.New(p)
	r := &Roles{Graph: g, Strict: strict, Confinement: signs.First, declared: d}
	for _, find := range []func(){
		func() { r.Tools = tool.Find(g, d) },
		func() { r.Liveness = live.Find(g, d) },
		func() { r.Enforcement = policy.Find(g, d, signs, r.Tools, r.Liveness) },
	} {
		if err := g.Try(find); err != nil {
			return nil, fmt.Errorf("inferring the roles: %w", err)
		}
	}
	r.Installer = install.NewFinder(g, d, r.Tools, r.Liveness, r.Enforcement)
	r.Ledgers = ledger.NewFinder(g, d, r.Liveness, r.Policy, r.Installer)
	return r, nil
}

// Declares reports whether the user gives a role to what a call calls.
func (r *Roles) Declares(role string, call *program.Value) bool {
	return r.declared.GivesCall(role, call)
}

// Withdraws reports whether the user denies a role to what a call calls.
func (r *Roles) Withdraws(role string, call *program.Value) bool {
	return r.declared.Withdraws(role, call.Symbol)
}
