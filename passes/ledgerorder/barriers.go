package ledgerorder

import (
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/names"
	"github.com/policylint/policylint/internal/roles/words"
)

func (r *resumption) isBarrier(v *program.Value) bool {
	if !v.IsCall() || r.Withdraws("barrier", v) {
		return false
	}
	isOwn := v.Op == ir.Apply || v.Symbol.Pkg != nil
	return r.Declares("barrier", v) || r.Row(v, nil, model.Barrier) != nil || isOwn && namesBarrier(names.Called(v))
}

func namesBarrier(name string) bool {
	return barriers.In(name) && !sending.Starts(name) && !strings.EqualFold(name, "ack") || waiting.Starts(name) && settled.In(name)
}

// barriers name calls that wait until new rules are in force.
var barriers = words.Of(`drain barrier quiesce ack acknowledge acknowledged acknowledgement settle propagate propagated converge
		converged`)

var (
	sending = words.Of("send new handle")
	waiting = words.Of("wait await sync")
	settled = words.Of("applied idle worker generation epoch inflight flight version thread synced all")
)

// barrierFor names the barrier that the program has for an install, or returns "".
// It has one if a package on the way to the install calls or declares one.
func (r *resumption) barrierFor(p *proof) string {
	near := map[*program.Package]bool{}
	for _, ref := range valueflow.Stack(p.install.At) {
		near[ref.Value.Func().Pkg] = true
	}
	for _, v := range r.barriers {
		applies := near[v.Func().Pkg] || r.Declares("barrier", v)
		if applies && !words.Destroying.In(v.Func().Outermost().Name()) && !slices.Contains(p.install.At.Frame.Calls(), v) {
			return names.Called(v)
		}
	}
	for _, ref := range valueflow.Stack(p.install.At) {
		if v := ref.Value; v.IsCall() && v.Op != ir.Apply && v.Mode&ir.Receiver != 0 && !v.Args[0].Type.IsLibrary() {
			for _, m := range v.Args[0].Type.Deref().Methods {
				if namesBarrier(m.Name) && m.Name != v.Symbol.Base() && (m.Symbol == nil || m.Symbol.Func == nil || len(m.Symbol.Func.Callers) == 0) {
					return m.Name
				}
			}
		}
	}
	return ""
}
