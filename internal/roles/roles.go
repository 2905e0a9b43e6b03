// Package roles infers, once for all passes, the parts that code plays in confining a tool.
//
// The order is fixed, since each step needs the last: confinement (without it,
// stop), tools, live entry points, decisions, policy, installs, ledgers.
package roles

import (
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/finding"
	"github.com/policylint/policylint/internal/flow"
	"github.com/policylint/policylint/internal/program"
)

// Roles holds what was inferred of a program that confines something.
type Roles struct {
	*flow.Graph
	Strict      bool
	Confinement finding.Step // the first sign of it

	Children   []*Child
	Boundaries []*Boundary
	Replies    []*Reply
	Entries    []*Entry
	Decisions  []*Decision
	Policy     *Policy

	declared     declarations
	memory       memoryFiles
	live         map[*program.Func]bool
	entriesOf    map[*program.Func][]*Entry
	decided      map[*program.Func]*Decision
	dialled      map[*program.Func]map[*program.Value]bool
	stored       map[*program.Value]*program.Symbol
	drained      map[*flow.Write]bool
	holdings     map[operand]holding
	judged       map[operand]bool
	deciding     map[*program.Func]bool
	outcomes     outcomes
	starting     map[*program.Func]bool
	installSites *sites
	ledgerSites  *sites
	recorded     []string // the paths that live code writes
	episodes     []*Episode
	resolvers    map[*program.Func]bool
	queuers      map[*program.Func]bool
	levers       []Lever
	texts        map[flow.Ref][]string
}

// Infer returns the roles in a linked program, or nil if it confines nothing.
// Configured maps a role to the symbols that the user declares to have it.
func Infer(p *program.Program, configured map[string][]string, strict bool) *Roles {
	declared := collectDeclarations(p, configured)
	sign, ok := findConfinement(p, declared)
	if !ok {
		return nil
	}
	p.Resolve()
	r := &Roles{Graph: flow.New(p), Strict: strict, Confinement: sign, declared: declared, texts: map[flow.Ref][]string{}, drained: map[*flow.Write]bool{}}
	r.findChildren()
	r.findBoundaries()
	r.findReplies()
	r.findEntries()
	r.findDecisions()
	r.findPolicy()
	return r
}

// Texts is flow.Graph.Texts, remembered: the same few paths are asked about by many rules.
func (r *Roles) Texts(ref flow.Ref) []string {
	return remember(r.texts, ref, func() []string { return r.Graph.Texts(ref) })
}

// remember computes the value for a key once.
func remember[K comparable, V any](known map[K]V, key K, compute func() V) V {
	v, ok := known[key]
	if !ok {
		v = compute()
		known[key] = v
	}
	return v
}

// declarations maps a role and a symbol's id to whether the role is given or withdrawn.
type declarations map[[2]string]bool

func collectDeclarations(p *program.Program, configured map[string][]string) declarations {
	d := declarations{}
	unbracket := strings.NewReplacer("(", "", ")", "", "*", "")
	for role, symbols := range configured {
		for _, symbol := range symbols {
			d[[2]string{role, unbracket.Replace(symbol)}] = true
		}
	}
	for _, pkg := range p.Packages {
		for _, directive := range pkg.Directives {
			d[[2]string{directive.Role, p.Symbol(directive.Symbol).ID()}] = !directive.Negated
		}
	}
	return d
}

// lookup finds what is declared of a symbol or, failing that, of its type.
func (d declarations) lookup(role string, s *program.Symbol) (given, found bool) {
	if len(d) == 0 || s == nil {
		return false, false
	}
	if given, found = d[[2]string{role, s.ID()}]; !found && s.Qualifier() != "" {
		given, found = d[[2]string{role, s.Path + "." + s.Qualifier()}]
	}
	return given, found
}

func (d declarations) gives(role string, s *program.Symbol) bool {
	given, _ := d.lookup(role, s)
	return given
}

func (d declarations) withdraws(role string, s *program.Symbol) bool {
	given, found := d.lookup(role, s)
	return found && !given
}

// givesCall reports whether a call's function, method or any of its targets has the role.
func (d declarations) givesCall(role string, call *program.Value) bool {
	return len(d) > 0 && call.IsCall() && (d.gives(role, call.Symbol) ||
		slices.ContainsFunc(call.Callees(), func(fn *program.Func) bool { return d.gives(role, fn.Symbol) }))
}

// Names returns what the source calls the value of a step.
func Names(s *flow.Step) []string {
	if v := s.Value; v.Symbol != nil && !v.IsCall() {
		return []string{v.Name(), v.Symbol.Base()}
	}
	return []string{s.Value.Name()}
}

// CalledName returns the name of the function, method or func value that a call calls.
func CalledName(call *program.Value) string {
	if call.Symbol != nil {
		return call.Symbol.Base()
	}
	name := call.CalleeName()
	return name[strings.LastIndexByte(name, '.')+1:]
}

// Declares reports whether the user gives a role to what a call calls.
func (r *Roles) Declares(role string, call *program.Value) bool {
	return r.declared.givesCall(role, call)
}

// Withdraws reports whether the user denies a role to what a call calls.
func (r *Roles) Withdraws(role string, call *program.Value) bool {
	return r.declared.withdraws(role, call.Symbol)
}
