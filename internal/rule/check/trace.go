package check

import (
	"fmt"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/policy"
	"github.com/policylint/policylint/internal/rule/finding"
)

// A Trace is the path that makes a finding true, built in order.
type Trace []finding.Step

// At adds a step. A second step on the line of the last takes its place.
func (t *Trace) At(pos ir.Position, format string, args ...any) {
	if pos.Line == 0 {
		return
	}
	if n := len(*t); n > 0 && (*t)[n-1].Pos.WholeLine() == pos.WholeLine() {
		*t = (*t)[:n-1]
	}
	*t = append(*t, finding.Step{Pos: pos, Message: fmt.Sprintf(format, args...)})
}

// Add adds a step at an instruction.
func (t *Trace) Add(v *program.Value, format string, args ...any) {
	t.At(v.Pos(), format, args...)
	if fn := v.Func(); fn != nil && v.Pos().Line != 0 {
		(*t)[len(*t)-1].Function = fn.String()
	}
}

// maxHops is how many calls or stores in a row are shown; the middle of a longer run is left out.
const maxHops = 12

// hops adds steps that only carry a value or control along.
func (t *Trace) hops(steps Trace) {
	if skipped := len(steps) - maxHops; skipped > 0 {
		steps[maxHops/2-1].Message += fmt.Sprintf(", and so on through %d more steps", skipped)
		steps = append(steps[:maxHops/2], steps[maxHops/2+skipped:]...)
	}
	for _, step := range steps {
		if n := len(*t); n == 0 || (*t)[n-1].Pos.Line != step.Pos.Line || (*t)[n-1].Pos.File != step.Pos.File {
			*t = append(*t, step)
		}
	}
}

// Calls adds the calls of a stack, outermost first.
func (t *Trace) Calls(calls []*program.Value) {
	var steps Trace
	for _, call := range calls {
		if call.HasPos() {
			steps.Add(call, "%s calls %s", call.Func(), call.CalleeName())
		}
	}
	t.hops(steps)
}

// Flow adds the places where the value at s is stored or changes function on its way to the start of its walk.
func (t *Trace) Flow(s *valueflow.Step) {
	var steps Trace
	for ; s.From != nil; s = s.From {
		to := s.From.Value
		switch {
		case s.IsFieldStore():
			steps.Add(s.Write.At, "it is stored in %s", s.Write.Path.LastField().Head)
		case s.Write != nil && s.Write.At.Op == ir.Send:
			steps.Add(s.Write.At, "it is sent on %s", s.Write.At.Args[0])
		case to.Op == ir.Param && s.Reader() != nil && s.Reader().HasPos():
			steps.Add(s.Reader(), "it is passed to %s as %s", to.Func(), to)
		case s.Reader() != nil && s.Reader().Op == ir.Return && s.Value.Func() != to.Func() && s.Reader().HasPos():
			steps.Add(s.Reader(), "%s returns it", s.Value.Func())
		}
	}
	t.hops(steps)
}

// Enforcement adds the place where a decision reads policy.
func (t *Trace) Enforcement(read policy.Read, what string) {
	switch {
	case read.Check != nil:
		t.Add(read.Check.Site(), "%s decides by %s", read.Decision.Func, what)
	case read.Step != nil:
		t.Add(read.Value, "%s decides by %s", read.Value.Func(), what)
	}
}
