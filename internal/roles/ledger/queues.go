package ledger

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/install"
	"github.com/policylint/policylint/internal/roles/live"
	"github.com/policylint/policylint/internal/roles/names"
)

// queuedRecords returns what a send hands to a goroutine that stores it. A queue that nobody in sight drains counts if it is named as a ledger.
func (r *Finder) queuedRecords(send *program.Value) (records []*program.Value) {
	for _, w := range r.WritesBy(send) {
		if isSignal(w.Value.Type) {
			continue
		}
		if r.drained.Get(w, func() bool { return r.isDrainedToStore(w) }) {
			records = append(records, w.Value)
		}
	}
	return records
}

// isSignal reports whether a message of type t only says that something is done.
func isSignal(t *program.Type) bool {
	if t.Kind == ir.Struct {
		return len(t.Fields) == 0
	}
	return t.IsError() || t.Kind == ir.Bool
}

// isDrainedToStore reports whether a loop that receives from the same channel stores what it gets, and installs nothing.
func (r *Finder) isDrainedToStore(send *valueflow.Write) bool {
	queues, isDrained := r.Written(send, nil), false
	for _, e := range r.live.Entries {
		if e.Loop == nil {
			continue
		}
		i := slices.IndexFunc(e.Func.Values, func(v *program.Value) bool { return v.IsReceive() && r.receivesFrom(v, queues) })
		if i < 0 {
			continue
		}
		isDrained = true
		receive := e.Func.Values[i]
		if r.keeping.Get(receive, func() bool { return r.storesMessage(e, receive) && !r.installsAny(e) }) {
			return true
		}
	}
	if isDrained {
		return false
	}
	owner := send.At.Func().Symbol
	return names.IsRecording(owner.Base()) && names.IsLedger(owner.Name)
}

func (r *Finder) receivesFrom(receive *program.Value, queues pointsto.Set) bool {
	return slices.ContainsFunc(r.PointsTo(valueflow.Ref{Value: receive.Args[0]}), func(l *pointsto.Location) bool {
		part := l.Part(program.Elem)
		return part != nil && queues.Has(part)
	})
}

func (r *Finder) installsAny(e *live.Entry) bool {
	return slices.ContainsFunc(r.installs.InstallsOf(e), func(in *install.Install) bool { return in.Widens })
}

// storesMessage reports whether a loop writes what it receives to a store.
func (r *Finder) storesMessage(e *live.Entry, receive *program.Value) (stores bool) {
	holdsMessage := func(c *install.Content) bool {
		return slices.ContainsFunc(c.Inputs, func(leaf *valueflow.Step) bool { return leaf.Site() == receive })
	}
	enters := func(f *program.Frame) bool {
		if !r.stores.ReachedBy(f.Callee) || isLogger(f.Callee) {
			return false
		}
		// Only a callee that is handed the message can store it.
		args := valueflow.Ref{Frame: f.Caller}.WithEach(f.Call.Args)
		return f.Caller != nil || f.Callee.Parent != nil || holdsMessage(r.installs.ContentOf(args...))
	}
	r.live.Descend(e, enters, func(ref valueflow.Ref) {
		if stores || !r.stores.Has(ref.Value) {
			return
		}
		if op := r.opAt(ref); op != nil && op.Content != nil {
			stores = holdsMessage(op.Content)
		}
	})
	return stores
}
