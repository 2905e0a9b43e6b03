package ledgerorder

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/typestate"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/ledger"
	"github.com/policylint/policylint/internal/rule/check"
)

// A stage is how far the record of a grant has come.
type stage uint8

const (
	unrecorded stage = iota
	failed           // the write has failed, or cannot report that it has
	detached         // another goroutine is writing it
	pending          // it is written, but a crash would lose it
	flushed          // likewise, but it has left its buffer
	durable
)

// progress is the state of a path.
type progress struct {
	stage stage
	op    *ledger.Op // what wrote the record, or failed to
	owed  *proof     // an install that has run, and has no record yet
}

// isPending reports whether the record is written by an operation of some kind, and is not durable yet.
func (at progress) isPending(kind ledger.Kind) bool { return at.stage == pending && at.op.Kind == kind }

// isInOtherGoroutine reports whether the record is being written by another goroutine, or is queued for one.
func (at progress) isInOtherGoroutine() bool {
	return at.stage == detached || at.isPending(ledger.Queues)
}

// outranks reports whether the record so far is better than any that op could make.
func (at progress) outranks(op *ledger.Op) bool {
	if op.Kind == ledger.Remembers || op.Kind == ledger.Queues {
		return at.stage != unrecorded
	}
	return at.stage == durable
}

func (at progress) at(s stage) progress {
	at.stage = s
	return at
}

func (at progress) failing(op *ledger.Op) progress {
	at.stage, at.op = failed, op
	return at
}

func (x *exploration) step(ref valueflow.Ref, op *ledger.Op, at progress) []typestate.Outcome[progress] {
	v := ref.Value
	if reached := x.installs[valueflow.SiteOf(ref)]; reached != nil {
		return reached.arrive(ref, at)
	}
	if op != nil {
		if op.Content != nil {
			at.owed.noteLater(op, ref)
		}
		if at.owed != nil && at.owed.later != nil {
			at.owed = nil // one late record is enough
		}
		op = x.representative(op)
		if v.Mode&ir.Go != 0 {
			return typestate.Stay(x.detach(at, op))
		}
		return x.advance(ref, at, op)
	}
	switch {
	case v.IsCall() && v.IsConcurrent():
		return x.fork(ref, at)
	case at.isInOtherGoroutine() && awaitsResult(x.Subject, ref):
		return typestate.Either(at.at(durable), at.failing(at.op))
	}
	return nil
}

// arrive notes the state in which the install runs. A state remembers only one install that still lacks a record, so
// the path forks if there is an earlier one. The states then grow with the number of installs, and not with their subsets.
func (p *proof) arrive(way valueflow.Ref, at progress) []typestate.Outcome[progress] {
	seen := at
	seen.owed = nil
	if !slices.ContainsFunc(p.arrivals, func(a arrival) bool { return a.progress == seen }) {
		p.arrivals = append(p.arrivals, arrival{seen, way})
	}
	if at.stage != unrecorded || len(p.records) == 0 {
		return typestate.Stay(at)
	}
	owing := at
	owing.owed = p
	if at.owed == nil || at.owed == p {
		return typestate.Stay(owing)
	}
	return append(typestate.Stay(at), typestate.Stay(owing)...)
}

// fork applies a call that runs in another goroutine.
func (x *exploration) fork(call valueflow.Ref, at progress) (results []typestate.Outcome[progress]) {
	for _, o := range x.explorer.Call(call, at) {
		if o.State.op != at.op {
			return typestate.Stay(x.detach(at, o.State.op))
		}
		next := at
		next.owed = o.State.owed
		results = append(results, typestate.Stay(next)...)
	}
	return append(results, typestate.Stay(at)...)
}

// returned counts an error from a function that writes the record as the record's failure, even if it never got that far.
func (x *exploration) returned(call valueflow.Ref, o typestate.Outcome[progress]) progress {
	if o.State.stage != unrecorded || o.Status != typestate.NonZero || !typestate.CanFail(call.Value) {
		return o.State
	}
	if op := x.leadsTo[valueflow.SiteOf(call)]; op != nil {
		return o.State.failing(op)
	}
	return o.State
}

// awaitsResult reports whether an instruction waits for an error from another goroutine.
func awaitsResult(s *check.Subject, ref valueflow.Ref) bool {
	v := ref.Value
	if v.IsReceive() {
		return v.ResultTypes()[0].IsError()
	}
	return s.Row(v, ref.Frame, model.Join) != nil && typestate.CanFail(v)
}

func (x *exploration) detach(at progress, op *ledger.Op) progress {
	if at.stage == durable {
		return at
	}
	return progress{stage: detached, op: op, owed: at.owed}
}

// noteLater notes a record that follows the install, unless it belongs to the next turn of a loop.
func (p *proof) noteLater(record *ledger.Op, way valueflow.Ref) {
	if p == nil || p.later != nil {
		return
	}
	op := *record
	op.At = way
	change, call := valueflow.Diverge(p.install.At, op.At)
	isNextTurn := valueflow.Precedes(op.At, p.install.At) && !change.Value.Dominates(call.Value)
	follows := valueflow.Precedes(p.install.At, op.At) && !isNextTurn
	if follows || call.Value.Mode&ir.Defer != 0 {
		p.later = &op
	}
}

func (x *exploration) advance(ref valueflow.Ref, at progress, op *ledger.Op) []typestate.Outcome[progress] {
	if op.Content == nil {
		return x.settle(ref, at, op)
	}
	if at.op != op && at.outranks(op) {
		return typestate.Stay(at)
	}
	at.op = op
	switch {
	case op.Kind == ledger.Stores && !typestate.CanFail(ref.Value) && ref.Value.Op != ir.Call:
		return typestate.Stay(at.failing(op))
	case op.Kind == ledger.Stores:
		return outcomes(ref, at.at(durable), at.failing(op))
	case op.Kind == ledger.WritesFile, op.Kind == ledger.Stages && !op.IsBatched:
		return outcomes(ref, at.at(pending), at.failing(op))
	}
	// A buffer keeps its error for Flush to report, and a batch for its commit.
	return typestate.Stay(at.at(pending))
}

func outcomes[S comparable](call valueflow.Ref, success, failure S) []typestate.Outcome[S] {
	if !typestate.CanFail(call.Value) {
		return typestate.Stay(success)
	}
	return typestate.Either(success, failure)
}

// settle applies a flush, sync or commit to the record that is under way.
func (x *exploration) settle(ref valueflow.Ref, at progress, op *ledger.Op) []typestate.Outcome[progress] {
	switch op.Kind {
	case ledger.Commits:
		return x.commit(ref, at, op)
	case ledger.Flushes:
		if at.isPending(ledger.Buffers) {
			return outcomes(ref, at.at(flushed), at.failing(op))
		}
		if at.isPending(ledger.BuffersSynced) {
			return outcomes(ref, at.at(durable), at.failing(op))
		}
	case ledger.Syncs:
		isInFile := at.stage == flushed || at.isPending(ledger.WritesFile)
		if isInFile && op.Covers(at.op) {
			return outcomes(ref, at.at(durable), at.failing(op))
		}
	}
	return typestate.Stay(at)
}

// commit applies a commit, after any callback that stages the record, as in db.Update(func(tx) error { ... }).
func (x *exploration) commit(ref valueflow.Ref, at progress, op *ledger.Op) (results []typestate.Outcome[progress]) {
	for _, o := range x.explorer.Call(ref, at) {
		switch staged := o.State; {
		case o.Status != typestate.Zero && o.Status != typestate.Unknown:
			o.State = x.returned(ref, o)
			results = append(results, o)
		case !staged.isPending(ledger.Stages):
			results = append(results, typestate.Stay(staged)...)
		case x.Ledgers.SkipsSync(op):
			results = append(results, typestate.Either(staged.at(flushed), staged.failing(op))...)
		default:
			results = append(results, typestate.Either(staged.at(durable), staged.failing(op))...)
		}
	}
	return results
}
