package ledgerorder

import (
	"cmp"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/ledger"
	"github.com/policylint/policylint/internal/roles/live"
	"github.com/policylint/policylint/internal/roles/names"
	"github.com/policylint/policylint/internal/rule/check"
)

// A flaw is what is wrong with the record of one install.
type flaw struct {
	rule, message, remedy string
	record                *ledger.Op  // nil if there is none
	before, after         check.Trace // what happens on the way to the install, and once it is done
	doubtful              bool
}

// judges are asked in order, and an install gets the first flaw that fits.
var judges = []func(*proof) *flaw{unreached, late, missing, unchecked, volatile, mismatch, swapRace}

// checkRecords judges the record of every live install that may widen.
func checkRecords(s *check.Subject) {
	c := &causes{Subject: s, sound: map[*program.Value]bool{}}
	defer c.report() // even if the budget runs out
	for _, e := range s.Escalations() {
		for _, p := range prove(s, e) {
			f := judge(p)
			e.Judged(p.install, cmp.Or(f, new(flaw)).rule)
			c.add(p, f)
		}
	}
}

func judge(p *proof) *flaw {
	for _, judge := range judges {
		if f := judge(p); f != nil {
			return f
		}
	}
	return nil
}

// isLeftToCallers reports whether the flaw is in an exported function whose importers may be the ones to record or lock.
func isLeftToCallers(p *proof, f *flaw) bool {
	e, fn := p.entry, p.entry.Func
	switch {
	case !e.IsForImporters(), p.DecisionOf(fn) != nil && e.Kind == live.API:
		return false
	case f.rule == "swap-race":
		return e.Kind == live.Exported
	case f.record != nil:
		return false
	case e.Kind == live.Exported:
		return true
	case fn.Pkg.Name == "main", p.Ledgers.HasLedger(fn.Pkg):
		return false
	}
	return !p.isPlainlyEscalation() || fn.Pkg.IsInternal()
}

// isPlainlyEscalation reports whether the name or the form of the entry point shows that it is there to grant.
func (p *proof) isPlainlyEscalation() bool {
	name := p.entry.Func.Name()
	if names.IsEscalation(name) || p.entry.Evidence.Has(evidence.GrantsUnderLock) {
		return true
	}
	return p.install.Kernel && names.EndsInEscalation(name)
}

// place returns the index in an install's stack at which its flaw is reported: the
// function that also leads to the record, or else the one that first handles the request.
func place(p *proof, f *flaw) int {
	stack, i := valueflow.Stack(p.install.At), 0
	if f.record != nil {
		site, _ := valueflow.Diverge(p.install.At, f.record.At)
		i = slices.Index(stack, site)
	} else {
		for j := 1; j < len(stack); j++ {
			fn, call := stack[j].Value.Func(), stack[i].Value
			isDispatched := j == i+1 && dispatches(call, fn)
			if isDispatched || p.IsEntry(fn) || isLoopBody(fn, call) {
				i = j
			}
		}
	}
	return firstWithPos(stack, i)
}

func firstWithPos(stack []valueflow.Ref, i int) int {
	for i < len(stack)-1 && !stack[i].Value.HasPos() {
		i++
	}
	return i
}

// isLoopBody reports whether fn is the body of a range over the iterator that call runs.
func isLoopBody(fn *program.Func, call *program.Value) bool {
	if call.Op != ir.Apply || len(call.Args) != 2 {
		return false
	}
	return call.Args[1].Op == ir.Closure && call.Args[1].Symbol.Func == fn
}

// dispatches reports whether a call only hands a connection or a request on to its handler.
func dispatches(call *program.Value, callee *program.Func) bool {
	if call.IsConcurrent() || callee.Parent == call.Func() {
		return true
	}
	if call.Op == ir.Apply && call.Args[0].Op != ir.Param {
		return !slices.ContainsFunc(call.Args[1:], func(arg *program.Value) bool { return arg.Op == ir.Closure })
	}
	return slices.ContainsFunc(callee.Params, live.IsPeer) || names.IsHandler(callee.Name())
}
