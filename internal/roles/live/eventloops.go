package live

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
	// A loop that sleeps and can end is a retry, unless it has a goroutine to itself.
	return sleeps && (!leaves || slices.ContainsFunc(l.Header.Func.Callers, (*program.Value).IsConcurrent))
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
		return waiting.Starts(names.Called(v))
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

// waiting names calls that block for the next event.
var waiting = words.Of("recv receive accept poll watch")

// waitsFirst reports whether fn starts by waiting, outside any loop.
func waitsFirst(fn *program.Func) bool {
	return slices.ContainsFunc(fn.Blocks[0].Values, func(v *program.Value) bool {
		return v.IsReceive() || v.Op == ir.Select && v.Int() == 1
	})
}

// IsStatic reports whether a reader gives out a file or bytes in memory, not messages that arrive over time.
func (r *Liveness) IsStatic(reader valueflow.Ref) bool {
	return !slices.ContainsFunc(r.NearOrigins(reader), r.mayBeStream)
}

func (r *Liveness) mayBeStream(origin *valueflow.Step) bool {
	switch site, t := origin.Site(), origin.Value.Type; {
	case site.Op == ir.Param && origin.Path == nil:
		// A reader that is not also written to is most often a file.
		isPlainReader := t.IsLibrary() && t.Deref().Symbol.Path == "io" && !strings.HasPrefix(t.Name(), "ReadWrite")
		return !isPlainReader && !t.In(model.File)
	case site.Op == ir.Call:
		return r.Row(site, nil, model.Open, model.Create, model.Memfd) == nil && site.Symbol.Path != "strings" && site.Symbol.Path != "bytes"
	default:
		return site.Op != ir.Const && site.Op != ir.Alloc
	}
}
