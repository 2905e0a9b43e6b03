// Package why explains how far the analysis gets at one place in a program, and what would take it further.
//
// It reads the roles as they were inferred, and guesses at the declarations that are missing.
// A guess is advice only once a trial run with it has given a finding at that place.
package why

import (
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles"
	"github.com/policylint/policylint/internal/roles/inventory"
	"github.com/policylint/policylint/internal/rule/check"
	"github.com/policylint/policylint/internal/rule/finding"
)

// An Answer is what the analysis makes of a place.
type Answer struct {
	Facts      []Fact
	Unmodelled []Call // on the way from the place, nearest first
	Leads      []Lead // the likeliest first
	IsFound    bool   // a finding of high confidence accounts for the place, so there is nothing to advise

	at         *Place
	opts       check.Options
	known      []finding.Finding
	isConfined bool
	guesses    []Declaration // the most likely first
	favoured   int           // so many of those follow from the likeliest lead, and are tried first
}

// A Fact says whether the code has one role, and why.
type Fact struct {
	Role    string
	Level   string // such as "certain", "doubtful", "rejected" or "no"
	Pos     ir.Position
	Text    string
	For     []string
	Against []string
}

// A Call is one of a library that has no model.
type Call struct {
	Package, Name string
	Pos           ir.Position
	Rows          []Row // that may be true of it, going by its form; none for the standard library
}

// A Row is the part of a model that follows its symbols.
type Row struct{ Says, If string }

// A Declaration gives a role to a symbol.
type Declaration struct {
	Role      string
	Symbol    inventory.Symbol
	Pos       ir.Position
	Condition string // what must be true for it to be right
}

// Explain answers for a place in the program that pkgs make, in which rules have the known findings.
func Explain(pkgs []*ir.Package, rules []check.Rule, opts check.Options, at *Place, known []finding.Finding) (*Answer, error) {
	p := opts.Link(pkgs)
	r, err := opts.Infer(p, pkgs)
	if err != nil {
		return nil, err
	}
	isConfined := r != nil
	if isConfined {
		p = r.Program
	}
	code := at.in(p)
	answer := &Answer{at: at, opts: opts, known: known, isConfined: isConfined}
	if !isConfined {
		// Any declared role is a sign of confinement, and a barrier changes no other role.
		r, err = with(opts, Declaration{Role: "barrier", Symbol: at.Symbol}).Infer(p, pkgs)
		if r == nil {
			answer.Leads = []Lead{unconfined, {Text: "no code uses it"}}
			return answer, err
		}
		code = at.in(r.Program)
	}
	x := &explainer{Roles: r, code: code, Answer: answer}
	for _, f := range known {
		if f.Confidence == finding.ConfidenceLow && at.Touches(f) {
			x.doubted = append(x.doubted, f)
		}
	}
	if err := r.Try(x.explain); err != nil {
		return answer, err
	}
	x.watch(rules)
	return answer, r.Try(x.advise)
}

// An explainer gathers the answer for some code.
type explainer struct {
	*roles.Roles
	code
	*Answer
	doubted []finding.Finding // those of low confidence that touch the place

	below     []*program.Value        // the instructions of the place, and then those of its callees, nearest first
	calls     map[*program.Func]int   // the fewest that lead to each of those callees
	written   []*program.Symbol       // the fields and variables that are written below
	judged    map[*program.Value]bool // the installs below, whether or not they widen
	narrowing []*program.Func         // those below the place that change policy, but are not seen to widen it
	holders   []holder
	key       *key                        // the likeliest, or nil
	sightings map[string][]check.Sighting // by the id of the rule
}

// explain gathers the facts.
func (x *explainer) explain() {
	x.descend()
	x.written = x.cellsWritten()
	x.confinement()
	if x.fn == nil {
		x.data()
	} else {
		x.holders = x.findHolders()
		x.decision()
		x.policy()
		x.tools()
		x.liveness()
		x.installs()
		x.files()
		x.key = x.likeliestKey()
	}
	x.Unmodelled = x.unmodelled()
}

// watch runs again those rules whose progress the leads speak of.
func (x *explainer) watch(rules []check.Rule) {
	x.sightings = map[string][]check.Sighting{}
	if read, _ := x.read(); read != nil && x.fn != nil {
		x.sightings["policy-file"] = check.Watch(x.Roles, rules, "policy-file")
	}
	if x.key != nil {
		x.sightings["key-pid"] = check.Watch(x.Roles, rules, "key-pid") // one rule reports all kinds of key
	}
}

// advise draws the leads and the guesses from the facts.
func (x *explainer) advise() {
	x.findLeads()
	x.guess()
}

func (x *explainer) add(role, level string, at ir.Position, format string, args ...any) {
	f := Fact{Role: role, Level: level, Pos: at, Text: fmt.Sprintf(format, args...)}
	if !slices.ContainsFunc(x.Facts, func(g Fact) bool { return g.Role == f.Role && g.Text == f.Text && g.Pos == f.Pos }) {
		x.Facts = append(x.Facts, f)
	}
}

// has reports whether some fact gives a role one of the levels.
func (x *explainer) has(role string, levels ...string) bool {
	return slices.ContainsFunc(x.Facts, func(f Fact) bool { return f.Role == role && slices.Contains(levels, f.Level) })
}
