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
	IsFound    bool   // a finding of high confidence touches the place, so there is nothing to advise

	at         *Place
	opts       check.Options
	known      []finding.Finding
	isConfined bool
	stop       string
	guesses    []Declaration // the most likely first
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

// Explain answers for a place in the program that pkgs make, which has the given findings.
func Explain(pkgs []*ir.Package, opts check.Options, at *Place, known []finding.Finding) (*Answer, error) {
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
	answer := &Answer{at: at, opts: opts, known: known, isConfined: isConfined, IsFound: slices.ContainsFunc(known, at.isFlawed)}
	if !isConfined {
		// Any declared role is a sign of confinement, and a barrier changes no other role.
		r, err = with(opts, Declaration{Role: "barrier", Symbol: at.Symbol}).Infer(p, pkgs)
		if r == nil {
			answer.stop = "no code uses it"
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
	return answer, r.Try(x.explain)
}

// An explainer gathers the answer for some code.
type explainer struct {
	*roles.Roles
	code
	*Answer
	doubted []finding.Finding // those of low confidence that touch the place

	below     []*program.Value  // the instructions of the place, and then those of its callees, nearest first
	written   []*program.Symbol // the fields and variables that those write
	narrowing []*program.Func   // those below the place that change policy, but are not seen to widen it
	holders   []holder
}

func (x *explainer) explain() {
	x.below = x.descend()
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
	}
	x.Unmodelled = x.unmodelled()
	x.guess()
	x.stop = x.whatStopped()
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
