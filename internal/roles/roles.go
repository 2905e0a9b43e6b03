// Package roles infers, once for all passes, the parts that code plays in confining a tool.
//
// The order is fixed, since each step needs the last: confinement (without it,
// stop), tools, live entry points, decisions, policy, installs, ledgers.
package roles

import (
	"fmt"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/rule/finding"
)

// Roles holds what was inferred of a program that confines something.
type Roles struct {
	*valueflow.Graph
	Strict      bool
	Confinement finding.Step // the first sign of it

	Children   []*Child
	Boundaries []*Boundary
	Replies    []*Reply
	Entries    []*Entry
	Decisions  []*Decision
	Policy     *Policy

	declared  declarations
	starts    *program.Sites // of children and guests
	live      map[*program.Func]bool
	entriesOf map[*program.Func][]*Entry
	outcomes  outcomes
	decided   map[*program.Func]*Decision
	matches   map[*program.Value]bool // the operations in which decisions make their checks
	deciding  map[*program.Func]bool  // decisions, and the functions that may call one

	// What is worked out when it is first asked for.
	levers        []Lever
	episodes      []*Episode
	installSites  *program.Sites
	ledgerSites   *program.Sites
	lookupSites   *program.Sites // of names
	queueSites    *program.Sites
	recordedPaths []string

	// Answers that are remembered.
	texts       map[valueflow.Ref][]string
	callbacks   map[*program.Value]*program.Symbol // the field that a func value is stored in
	readsMemory map[*program.Value]bool
	holdings    map[operand]holding
	judged      map[operand]bool
	dialled     map[*program.Func]map[*program.Value]bool
	drained     map[*valueflow.Write]bool
}

// Infer returns the roles in a linked program, or nil if it confines nothing.
// An error means that the roles could not be inferred.
// Configured maps a role to the symbols that the user declares to have it.
func Infer(p *program.Program, configured map[string][]string, strict bool) (*Roles, error) {
	declared := collectDeclarations(p, configured)
	sign, ok := findConfinement(p, declared)
	if !ok {
		return nil, nil
	}
	r := &Roles{Graph: valueflow.New(p), Strict: strict, Confinement: sign, declared: declared}
	for _, find := range []func(){r.findChildren, r.findBoundaries, r.findReplies, r.findEntries, r.findDecisions, r.findPolicy} {
		if err := r.Try(find); err != nil {
			return nil, fmt.Errorf("inferring the roles: %w", err)
		}
	}
	return r, nil
}

// Texts is valueflow.Graph.Texts, remembered: the same few paths are asked about by many rules.
func (r *Roles) Texts(ref valueflow.Ref) []string {
	return remember(&r.texts, ref, func() []string { return r.Graph.Texts(ref) })
}

// remember computes the value for a key once. It makes the map if need be.
func remember[K comparable, V any](known *map[K]V, key K, compute func() V) V {
	v, ok := (*known)[key]
	if !ok {
		if v = compute(); *known == nil {
			*known = map[K]V{}
		}
		(*known)[key] = v
	}
	return v
}
