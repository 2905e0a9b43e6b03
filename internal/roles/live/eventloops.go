package live

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/names"
)

func (r *Liveness) isEventLoop(l *program.Loop, waits map[*program.Func]bool) bool {
	if !l.Open {
		return false
	}
	sleeps, leaves := false, false
	for _, b := range l.Blocks {
		leaves = leaves || slices.ContainsFunc(b.Succs, func(s *program.Block) bool { return !l.Contains(s) })
		for _, v := range b.Values {
			if r.Row(v, nil, model.Sleep) != nil {
				sleeps = true
			} else if r.waits(v, waits) {
				return true
			}
		}
	}
	if !sleeps {
		return false
	}
	// A loop that sleeps and can end is a retry, unless it has a goroutine to itself.
	return !leaves || slices.ContainsFunc(l.Header.Func.Callers, (*program.Value).IsConcurrent)
}

// waits reports whether an instruction may block until something outside happens.
func (r *Liveness) waits(v *program.Value, known map[*program.Func]bool) bool {
	switch {
	case v.IsReceive() || v.Op == ir.Select:
		return true
	case !v.IsCall() || v.Mode&ir.Go != 0:
		return false
	case r.Row(v, nil, model.Wait) != nil:
		return true
	case r.Row(v, nil, model.Next) != nil:
		return !r.IsStatic(valueflow.Ref{Value: v.Operand(v.Symbol.Row(model.Next).Subject)})
	case v.IsOpaque():
		return names.IsReceiving(names.Called(v))
	}
	for _, callee := range v.Callees() {
		if _, ok := known[callee]; !ok {
			known[callee] = false
			known[callee] = slices.ContainsFunc(callee.Values, func(v *program.Value) bool { return r.waits(v, known) })
		}
		if known[callee] {
			return true
		}
	}
	return false
}

// waitsFirst reports whether fn starts by waiting, outside any loop.
func waitsFirst(fn *program.Func) bool {
	return slices.ContainsFunc(fn.Blocks[0].Values, func(v *program.Value) bool {
		blocks := v.Op == ir.Select && v.Int() == 1
		return blocks || v.IsReceive()
	})
}

// IsStatic reports whether a reader gives out a file or bytes in memory, not messages that arrive over time.
func (r *Liveness) IsStatic(reader valueflow.Ref) bool {
	if !reader.Value.Type.IsBasic() {
		return !slices.ContainsFunc(r.PointsTo(reader), func(l *pointsto.Location) bool { return r.mayBeStream(l.Object.Site, l.Type) })
	}
	// A descriptor has no points-to set.
	return !slices.ContainsFunc(r.Origins(reader), func(o *valueflow.Step) bool { return r.mayBeStream(o.Value, o.Value.Type) })
}

// mayBeStream reports whether a reader of type t, which comes into sight at origin, may be a connection or a pipe.
func (r *Liveness) mayBeStream(origin *program.Value, t *program.Type) bool {
	if t == nil {
		t = origin.Type
	}
	switch site, _ := origin.Source(); site.Op {
	case ir.Const, ir.Alloc:
		return false
	case ir.Param:
		// A reader that is not also written to is most often a file.
		return !t.Is("io", "Reader") && !t.Is("io", "ReadCloser") && !t.In(model.File, model.Memory)
	case ir.Call:
		return r.Row(site, nil, model.Open, model.Create, model.Memfd) == nil && !t.In(model.Memory)
	}
	return true
}
