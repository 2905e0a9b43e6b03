package aliasing

import (
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/rule/check"
	"github.com/policylint/policylint/internal/rule/finding"
)

// A fetch is one copy that is taken of a guest's memory.
type fetch struct {
	read *valueflow.Step // the call that gives the view
	copy valueflow.Ref   // the operation that copies out of it
}

// checkGuestDoubleFetch finds wasm memory that is checked and then read again for use.
func checkGuestDoubleFetch(s *check.Subject) {
	isRead := func(call *program.Value) bool { return offsetOf(call) != nil }
	if !slices.ContainsFunc(s.CallsYielding(model.GuestMemory), isRead) {
		return
	}
	var checked []fetch
	for _, d := range s.Decisions {
		for _, c := range d.Checks {
			checked = append(checked, fetchesOf(s, c.Subject)...)
		}
	}
	for _, call := range s.Calls(model.Egress) {
		for _, used := range fetchesOf(s, valueflow.Ref{Value: call.Data(call.Symbol.Row(model.Egress))[0]}) {
			if slices.ContainsFunc(checked, func(c fetch) bool { return c.copy == used.copy }) {
				continue
			}
			isEarlierCopy := func(c fetch) bool { return valueflow.Precedes(c.copy, used.copy) && sameOffset(s, c.read, used.read) }
			i := slices.IndexFunc(checked, isEarlierCopy)
			if i < 0 {
				continue
			}
			_, second := valueflow.Diverge(checked[i].copy, used.copy)
			var t check.Trace
			t.Add(valueflow.Outermost(checked[i].copy), "the guest's memory is copied here, and that copy is checked")
			t.Add(second.Value, "it is read again here")
			t.Add(call, "the second copy is the one that is used")
			s.Report(second.Value, finding.Finding{
				Rule:    "double-fetch",
				Message: fmt.Sprintf("%s reads the guest's memory again after checking it, and the guest can change it in between", second.Value.Func()),
				Trace:   t,
				Remedy:  "Copy the bytes once, with string(b), and both check and use that copy.",
			})
		}
	}
}

func fetchesOf(s *check.Subject, ref valueflow.Ref) (fetches []fetch) {
	s.Slice(valueflow.Query{Derive: true, Ascend: true, Visit: func(step *valueflow.Step) bool {
		if s.SourceOf(step) != model.GuestMemory {
			if step.IsFailure() || step.Value.Type.IsContext() {
				return false
			}
			return s.Row(step.Site(), nil, model.Egress, model.ReadFile) == nil
		}
		f := fetch{read: step, copy: step.With(step.Site())}
		if chain := step.Chain(); step.Value.Type.Kind == ir.Slice {
			if i := slices.IndexFunc(chain, isComputed); i >= 0 {
				f.copy = chain[i].From.With(chain[i].From.Site())
			} else {
				f.copy = step.Start().With(step.Start().Value)
			}
		}
		if offsetOf(step.Site()) != nil {
			fetches = append(fetches, f)
		}
		return false
	}}, ref)
	return fetches
}

func offsetOf(read *program.Value) *program.Value { return read.Operand(read.Symbol.Rows[0].Key) }

func sameOffset(s *check.Subject, a, b *valueflow.Step) bool {
	offsets := func(read *valueflow.Step) []*valueflow.Step {
		isConversion := func(o *valueflow.Step) bool { return o.Site().Op == ir.Call && len(o.Site().Args) == 1 }
		return slices.DeleteFunc(s.OriginsBy(valueflow.Query{Derive: true}, read.With(offsetOf(read.Site()))), isConversion)
	}
	bs := offsets(b)
	return slices.ContainsFunc(offsets(a), func(x *valueflow.Step) bool {
		return slices.ContainsFunc(bs, func(y *valueflow.Step) bool { return x.Ref == y.Ref && stackSlot(x) == stackSlot(y) })
	})
}

// stackSlot tells apart the arguments that a host function gets as one slice.
func stackSlot(s *valueflow.Step) int64 {
	if s.From != nil && s.From.Value.Op == ir.Index {
		return s.From.Value.Args[1].Int()
	}
	return 0
}
