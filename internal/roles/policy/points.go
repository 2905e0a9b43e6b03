package policy

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/live"
)

// A Point is a caller that hands a decision its subject, and enforces the verdict or returns it to one that does.
// The rules treat the whole call chain as one decision, but the inventory lists each point, since a user may look for any of them.
type Point struct {
	Func     *program.Func
	Decision *Decision
	Enforces bool // it turns the request down itself
}

// Points returns those of the certain decisions. A function comes once for each decision that it serves.
func (r *Enforcement) Points() (points []Point) {
	for _, d := range r.Decisions {
		if d.Level() < evidence.Certain {
			continue
		}
		w := &pointWalk{Enforcement: r, decision: d, enforced: map[*program.Value]bool{}}
		for _, check := range d.Checks {
			w.ascend(d.Func, r.subjectOf(check.Subject))
		}
		points = append(points, w.points...)
	}
	return points
}

// A pointWalk collects the points of one decision.
type pointWalk struct {
	*Enforcement
	decision *Decision
	points   []Point
	enforced map[*program.Value]bool // for each call that was followed, whether its verdict is acted on
}

func (w *pointWalk) add(fn *program.Func, enforces bool) {
	if fn.Pos().Line == 0 || fn == w.decision.Func {
		return
	}
	if w.declared.Withdraws("decision", fn.Outermost().Symbol) {
		return
	}
	if !slices.ContainsFunc(w.points, func(p Point) bool { return p.Func == fn }) {
		w.points = append(w.points, Point{fn, w.decision, enforces})
	}
}

// ascend adds the callers that hand fn the subject and see to its verdict, and reports whether there are any.
func (w *pointWalk) ascend(fn *program.Func, judged *subject) (isEnforced bool) {
	for _, call := range fn.Callers {
		if !judged.carriers[call] || call.IsOpaque() {
			continue
		}
		if live.IsDispatch(call) || w.isForSetting(call, w.decision) {
			continue
		}
		if _, seen := w.enforced[call]; !seen {
			w.enforced[call] = false // for a recursive call
			w.enforced[call] = w.visit(call, judged)
		}
		isEnforced = isEnforced || w.enforced[call]
	}
	return isEnforced
}

// visit adds the function of a call if it acts on the verdict, or returns that to one that does.
func (w *pointWalk) visit(call *program.Value, judged *subject) bool {
	fn := call.Func()
	if slices.ContainsFunc(call.Callees(), func(callee *program.Func) bool { return w.outcomes.passing[callee] }) {
		return false // the request has been settled below, and this is its result
	}
	var e effect
	uses := w.usesOf(call)
	w.noteActions(&e, fn, uses, judged)
	isRelayed := uses.isReturned && w.returnsVerdictOf(call) && w.ascend(fn, judged)
	enforces := e.isRefused() || e.turnsDown
	if enforces || isRelayed {
		w.add(fn, enforces)
	}
	return enforces || isRelayed
}
