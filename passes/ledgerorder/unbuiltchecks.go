package ledgerorder

import (
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/evidence"
)

// checkUnbuiltChecks finds a chain of checks that is built, one for each entry, from a document which has failed to load.
// Such a document is generic, so the slice from the rules does not lead to it.
//
//	for _, entry := range doc { chain = append(chain, factories[entry.Name](entry.Config)) }
func (l *loadChecker) checkUnbuiltChecks() {
	for _, maker := range l.chainMakers() {
		building := program.NewSites(maker)
		for _, fn := range l.Funcs {
			if !building.ReachedBy(fn) || !l.reading.ReachedBy(fn) {
				continue
			}
			for _, call := range fn.Values {
				if !call.IsCall() || l.found.has(call) {
					continue
				}
				if l.reads(call) && !building.RunBy(call) && maySwallow(call) {
					l.judgeChain(call, maker, building)
				}
			}
		}
	}
}

// chainMakers returns the calls, in a loop, whose result joins a list of checks.
func (l *loadChecker) chainMakers() (makers []*program.Value) {
	for v := range l.Values() {
		if !isListed(v) {
			continue
		}
		call, _ := v.Source()
		if call.IsCall() && call.Block.Loop() != nil && slices.ContainsFunc(call.Callees(), l.returnsCheck) {
			makers = append(makers, call)
		}
	}
	return makers
}

func (l *loadChecker) returnsCheck(fn *program.Func) bool {
	return slices.ContainsFunc(fn.Values, l.isCheckValue)
}

func (l *loadChecker) judgeChain(call, maker *program.Value, building *program.Sites) {
	isReload := l.IsLive(call) && !l.RunsAtStart(call.Func())
	if isReload || len(usesOf(call)) == 0 {
		return
	}
	a := afterFailure(l.Subject, call, func(v *program.Value) bool { return l.isOtherSource(v, call) })
	i := slices.IndexFunc(a.calls, func(v *program.Value) bool { return building.RunBy(v) && !v.IsGuessed() && l.isGivenOnly(v, a) })
	if i < 0 || a.hasStrictTwin() {
		return
	}
	if len(a.returns) == 0 && !slices.ContainsFunc(a.calls, l.serves) {
		return
	}
	level := evidence.Certain
	if a.isNoted() {
		level = evidence.Doubtful
	}
	t := a.trace()
	t.Add(a.calls[i], "%s is given an empty document", a.calls[i].CalleeName())
	t.Add(maker, "a check is made for each of its entries, so there is none")
	l.found.add(&failOpen{
		call: call, lost: maker, trace: t, level: level,
		outcome: fmt.Sprintf("%s goes on with an empty chain of checks, which refuses nothing", call.Func()),
		remedy:  keepOrRefuse,
	})
}

// isNoted reports whether the missing result is passed to a setter of the program's, whose object may refuse requests until there is one.
func (a *failurePaths) isNoted() bool {
	return slices.ContainsFunc(usesOf(a.call), func(v *program.Value) bool {
		isOwn := v.IsCall() && !v.IsOpaque()
		return a.ran[v] && isOwn && len(v.ResultTypes()) == 0
	})
}

// isGivenOnly reports whether a list that v is given is made from the result of the failed call, and from no other document.
func (l *loadChecker) isGivenOnly(v *program.Value, a *failurePaths) bool {
	return slices.ContainsFunc(v.Arguments(), func(arg *program.Value) bool {
		if !arg.Type.IsCollection() {
			return false
		}
		isFed, isMixed := false, false
		l.Slice(valueflow.Query{Derive: true, Visit: func(s *valueflow.Step) bool {
			if s.Site() == a.call && !s.IsFailure() {
				isFed = true
				return false
			}
			if s.Frame == nil && s.Value.Op == ir.Param && !s.Value.Type.IsLibrary() {
				isMixed = true
			}
			return !s.IsFailure()
		}}, valueflow.Ref{Value: arg})
		return isFed && !isMixed
	})
}
