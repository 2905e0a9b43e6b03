package ledgerorder

import (
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles"
	"github.com/policylint/policylint/internal/roles/live"
	"github.com/policylint/policylint/internal/roles/words"
	"github.com/policylint/policylint/internal/rule/check"
	"github.com/policylint/policylint/internal/rule/finding"
)

// A flaw is what is wrong with the record of one install.
type flaw struct {
	rule, message, remedy string
	record                *roles.LedgerOp // nil if there is none
	before, after         check.Trace     // what happens on the way to the install, and once it is done
}

// judges are asked in order, and an install gets the first flaw that fits.
var judges = []func(*proof) *flaw{late, missing, unchecked, volatile, mismatch, swapRace}

// A report is one finding, which may cover several installs.
type report struct {
	*flaw
	entry *live.Entry
	site  *program.Value
	trace check.Trace
}

// checkRecords judges the record of every live install that may widen.
func checkRecords(s *check.Subject) {
	reports := map[*program.Func][]*report{}
	defer func() { // even if the budget runs out
		for _, fn := range s.Funcs {
			for _, r := range reports[fn] {
				s.Report(r.site, finding.Finding{Rule: r.rule, Message: r.message, Trace: r.trace, Remedy: r.remedy})
			}
		}
	}()
	owed := map[*program.Func]bool{} // APIs that are reported in place, so that their callers need not be
	episodes := slices.Clone(s.Episodes())
	slices.SortStableFunc(episodes, func(a, b *roles.Episode) int { return rank(a) - rank(b) })
	for _, e := range episodes {
		for _, in := range e.Installs {
			stack := valueflow.Stack(in.At)
			if s.Replays(e, in) || slices.ContainsFunc(stack[1:], func(ref valueflow.Ref) bool { return owed[ref.Value.Func()] }) {
				continue
			}
			f := judge(prove(s, e, in))
			if f == nil || e.IsForImporters() && !reportsInPlace(s, e, f) {
				continue
			}
			if f.record == nil && e.IsForImporters() {
				owed[e.Func] = true
			}
			site := place(s, in, f)
			reports[site.Func()] = add(reports[site.Func()], e, in, f, site)
		}
	}
}

func rank(e *roles.Episode) int {
	if e.IsForImporters() {
		return 0
	}
	return 1
}

func judge(p *proof) *flaw {
	for _, judge := range judges {
		if f := judge(p); f != nil {
			return f
		}
	}
	return nil
}

// reportsInPlace reports whether no caller of an exported function could make up for its flaw.
func reportsInPlace(s *check.Subject, e *roles.Episode, f *flaw) bool {
	fn := e.Func
	switch {
	case f.rule == "swap-race":
		return e.Kind != live.Exported
	case f.record != nil || s.Strict:
		return true
	case e.Kind == live.Exported:
		return false
	}
	isInternal := strings.Contains("/"+fn.Pkg.Path+"/", "/internal/")
	return words.Escalating.Starts(fn.Name()) && !isInternal || fn.Pkg.Name == "main" || s.HasLedger(fn.Pkg)
}

// place returns where the debt of an install can go no further: in the function
// that also leads to the record, or else where the request is first handled.
func place(s *check.Subject, in *roles.Install, f *flaw) *program.Value {
	stack, i := valueflow.Stack(in.At), 0
	if f.record != nil {
		site, _ := valueflow.Diverge(in.At, f.record.At)
		i = slices.Index(stack, site)
	} else {
		for j, ref := range stack {
			if j > 0 && (s.IsEntry(ref.Value.Func()) || j == i+1 && dispatches(stack[i].Value, ref.Value.Func())) {
				i = j
			}
		}
	}
	for i < len(stack)-1 && !stack[i].Value.HasPos() {
		i++
	}
	return stack[i].Value
}

// dispatches reports whether a call only hands a connection or a request on to its handler.
func dispatches(call *program.Value, callee *program.Func) bool {
	if call.IsConcurrent() || callee.Parent == call.Func() {
		return true
	}
	if call.Op == ir.Apply && call.Args[0].Op != ir.Param {
		return true
	}
	isPeer := func(p *program.Value) bool { return p.Type.In(model.Connection, model.Request) }
	return slices.ContainsFunc(callee.Params, isPeer) || handling.Starts(callee.Name())
}

var handling = words.Of("handle dispatch serve")

// add adds to the reports of the function of site. It merges installs that follow one another, since they have one cause.
func add(reports []*report, e *roles.Episode, in *roles.Install, f *flaw, site *program.Value) []*report {
	var steps check.Trace
	steps.Calls(in.At.Frame.Calls()[depthOf(in, site):])
	steps.Add(in.At.Value, "%s %s %s", in.At.Value.Func(), in.Verb, in.Target)

	for _, r := range reports {
		follows := r.site.Precedes(site) || site.Precedes(r.site) || e.IsForImporters() && r.entry == e.Entry
		if r.site == site || r.rule == f.rule && follows {
			if last := steps[len(steps)-1]; !slices.Contains(r.trace, last) {
				r.trace = append(r.trace, steps...)
			}
			return reports
		}
	}
	r := &report{flaw: f, entry: e.Entry, site: site}
	r.trace.At(e.Pos(), "%s can run while a tool does: %s", e.Func, e.Evidence)
	r.trace.Calls(in.At.Frame.Calls()[:depthOf(in, site)])
	r.trace = slices.Concat(r.trace, f.before, steps, f.after)
	return append(reports, r)
}

func depthOf(in *roles.Install, site *program.Value) int {
	return slices.IndexFunc(valueflow.Stack(in.At), func(ref valueflow.Ref) bool { return ref.Value == site })
}
