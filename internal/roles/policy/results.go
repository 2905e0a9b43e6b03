package policy

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/words"
)

// VerdictResult returns which result of fn is a verdict, or -1, and what it means for that to be true or not nil.
func (r *Enforcement) VerdictResult(fn *program.Func) (int, Polarity) {
	return r.verdictResult(fn, true)
}

func (r *Enforcement) verdictResult(fn *program.Func, known bool) (int, Polarity) {
	result := slices.IndexFunc(fn.Results, func(t *program.Type) bool { return t.Kind == ir.Bool })
	if result < 0 && len(fn.Results) > 0 && canBeVerdict(fn.Results[0]) {
		result = 0
	}
	if result < 0 || result > 0 && !canBeVerdict(fn.Results[0]) && !known {
		return -1, Unknown
	}
	name, t := fn.Name(), fn.Results[result]
	sense := PolarityOfName(name)
	if t.IsStatus() {
		sense = Denies
		// A function that returns only an error and changes its receiver is a command, whatever its name.
		if recv := fn.Receiver(); !known && recv != nil && r.Changes(recv) && !words.Judging.In(name) {
			return -1, Unknown
		}
	}
	if !known && !namesVerdict(fn, t) {
		return -1, Unknown
	}
	return result, sense
}

func canBeVerdict(t *program.Type) bool {
	switch t.Kind {
	case ir.Bool, ir.Int, ir.String, ir.TypeParam:
		return true
	}
	return t.IsError() || t.Deref().Kind == ir.Struct && !t.IsLibrary()
}

var (
	asking     = words.Of("is should can may check")
	connecting = words.Of("conn connection")
	matching   = words.Of("match matches contains has covers")
	editing    = words.Of("add delete remove set with list update parse new load valid")
)

// namesVerdict reports whether the name of fn says that its result, of type t, allows or denies.
func namesVerdict(fn *program.Func, t *program.Type) bool {
	name, owner, isBool := fn.Name(), fn.Symbol.Qualifier(), t.Kind == ir.Bool
	switch {
	case words.Limiting.In(owner), words.Inbound.In(name):
		return false
	case words.NotRules.In(name) && !words.Destination.In(name) && !connecting.In(name):
		return false
	case editing.Starts(name), editing.Ends(name) && !isBool:
		return false
	case NamesPolarity(name):
		return isBool && namesAnswer(name) || asking.Starts(name) || words.Allowing.Starts(name) || words.Judging.Starts(name)
	case matching.Starts(name):
		return false
	case isBool && words.Confines(name) && len(fn.Params) > 0:
		return true
	}
	return words.Judging.Starts(name) && (words.Rules.In(owner, fn.Pkg.Name, name) || words.Destination.In(name) || NamesPolarity(owner))
}

// namesAnswer reports whether a name reads as an answer, as "hostAllowed" and "blocked" do.
func namesAnswer(name string) bool {
	const longest = 3 // words; a longer name only ends up on a denial, as "waitUntilWorkerBlocked" does
	return words.Allowing.In(name) && !words.Creating.Starts(name) ||
		words.Denying.Starts(name) || words.Denying.Ends(name) && len(words.Split(name)) <= longest
}
