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
func (l *loading) checkUnbuiltChecks() {
	for _, maker := range l.chainMakers() {
		building := program.NewSites(maker)
		for _, fn := range l.Funcs {
			if !building.ReachedBy(fn) || !l.reading.ReachedBy(fn) {
				continue
			}
			for _, call := range fn.Values {
				if call.IsCall() && !l.found.has(call) && l.reads(call) && !building.RunBy(call) && maySwallow(call) {
					l.judgeChain(call, maker, building)
				}
			}
		}
	}
}

// chainMakers returns the calls, in a loop, whose result joins a list of checks.
func (l *loading) chainMakers() (makers []*program.Value) {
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

func (l *loading) returnsCheck(fn *program.Func) bool {
	return slices.ContainsFunc(fn.Values, l.isCheckValue)
}

func (l *loading) judgeChain(call, maker *program.Value, building *program.Sites) {
	if l.IsLive(call) && !l.RunsAtStart(call.Func()) || len(usesOf(call)) == 0 {
		return
	}
	a := afterFailure(l.Subject, call, func(v *program.Value) bool { return l.isOtherSource(v, call) })
	i := slices.IndexFunc(a.calls, func(v *program.Value) bool { return building.RunBy(v) && !v.IsGuessed() && l.isGivenOnly(v, a) })
	if i < 0 || a.hasStrictTwin() || len(a.returns) == 0 && !slices.ContainsFunc(a.calls, l.serves) {
		return
	}
	level := evidence.Certain
	if a.isNoted() {
		level = evidence.Doubtful
	}
	t := a.trace()
	t.Add(a.calls[i], "%s is given an empty document", a.calls[i].CalleeName())
	t.Add(maker, "a check is made for each of its entries, so there is none")
	l.found.add(&opening{
		call: call, lost: maker, trace: t, level: level,
		outcome: fmt.Sprintf("%s goes on with an empty chain of checks, which refuses nothing", call.Func()),
		remedy:  keepOrRefuse,
	})
}

// isNoted reports whether the missing result is left with an object of the program's, which may refuse requests until there is one.
func (a *aftermath) isNoted() bool {
	return slices.ContainsFunc(usesOf(a.call), func(v *program.Value) bool {
		return a.ran[v] && v.IsCall() && !v.IsOpaque() && len(v.ResultTypes()) == 0
	})
}

// isGivenOnly reports whether a list that v is given is made from the result of the failed call, and from no other document.
func (l *loading) isGivenOnly(v *program.Value, a *aftermath) bool {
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
			isMixed = isMixed || s.Frame == nil && s.Value.Op == ir.Param && !s.Value.Type.IsLibrary()
			return !s.IsFailure()
		}}, valueflow.Ref{Value: arg})
		return isFed && !isMixed
	})
}
