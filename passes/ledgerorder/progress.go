package ledgerorder

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/typestate"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles"
	"github.com/policylint/policylint/internal/rule/check"
)

// A stage is how far the record of a grant has come.
type stage uint8

const (
	unrecorded stage = iota
	failed           // it went wrong, or may have without anyone's knowing
	detached         // another goroutine is writing it
	pending          // it is written, but a crash would lose it
	flushed          // likewise, but it has left its buffer
	durable
)

// progress is the state of a path.
type progress struct {
	stage stage
	op    *roles.LedgerOp // what wrote the record
	fault *roles.LedgerOp // what failed
	owed  bool            // the install has run without a record
}

func (at progress) at(s stage) progress {
	at.stage = s
	return at
}

func (at progress) failing(op *roles.LedgerOp) progress {
	at.stage, at.fault = failed, op
	return at
}

func (p *proof) step(ref valueflow.Ref, at progress) []typestate.Outcome[progress] {
	v := ref.Value
	if p.isInstall(ref) {
		if !slices.Contains(p.arrivals, at) {
			p.arrivals = append(p.arrivals, at)
		}
		at.owed = at.owed || at.stage == unrecorded
		return typestate.Stay(at)
	}
	if op := p.ops[valueflow.SiteOf(ref)]; op != nil {
		if v.Mode&ir.Go != 0 {
			return typestate.Stay(p.detach(at, op))
		}
		return p.advance(ref, at, op)
	}
	switch {
	case v.IsCall() && v.IsConcurrent():
		for _, o := range p.explorer.Call(ref, at) {
			if o.State.op != at.op {
				return typestate.Stay(p.detach(at, o.State.op))
			}
			at.owed = at.owed || o.State.owed
		}
		return typestate.Stay(at)
	case awaitsResult(p.Subject, ref) && (at.stage == detached || at.stage == pending && at.op.Kind == roles.Queues):
		return typestate.Either(at.at(durable), at.failing(at.op))
	}
	return nil
}

// returned counts an error from a function that writes the record as the record's failure, even if it never got that far.
func (p *proof) returned(call valueflow.Ref, o typestate.Outcome[progress]) progress {
	if o.State.stage != unrecorded || o.Status != typestate.NonZero || !typestate.CanFail(call.Value) {
		return o.State
	}
	if op := p.leadsTo[call]; op != nil {
		return o.State.failing(op)
	}
	return o.State
}

// awaitsResult reports whether an instruction waits for another goroutine to say how it fared.
func awaitsResult(s *check.Subject, ref valueflow.Ref) bool {
	v := ref.Value
	return v.IsReceive() && v.ResultTypes()[0].IsError() || s.Row(v, ref.Frame, model.Join) != nil && typestate.CanFail(v)
}

func (p *proof) detach(at progress, op *roles.LedgerOp) progress {
	if p.noteLater(at, op); at.stage == durable {
		return at
	}
	return progress{stage: detached, op: op, owed: at.owed}
}

// noteLater tells a record that comes after the install from that of the next turn of a loop.
func (p *proof) noteLater(at progress, op *roles.LedgerOp) {
	install, record := valueflow.Diverge(p.install.At, op.At)
	isNextTurn := record.Value.Mode&ir.Defer == 0 && valueflow.Precedes(op.At, p.install.At) && !install.Value.Dominates(record.Value)
	follows := record.Value.Mode&ir.Defer != 0 || valueflow.Precedes(p.install.At, op.At)
	if at.owed && p.later == nil && follows && !isNextTurn {
		p.later = op
	}
}

func (p *proof) advance(ref valueflow.Ref, at progress, op *roles.LedgerOp) []typestate.Outcome[progress] {
	if op.Content == nil {
		return p.settle(ref, at, op)
	}
	p.noteLater(at, op)
	isSideNote := op.Kind == roles.Remembers || op.Kind == roles.Queues
	if at.op != op && (at.stage == durable || isSideNote && at.stage != unrecorded) {
		return typestate.Stay(at)
	}
	at.op, at.fault = op, nil
	switch {
	case op.Kind == roles.Stores && !typestate.CanFail(ref.Value) && ref.Value.Op != ir.Call:
		return typestate.Stay(at.failing(op))
	case op.Kind == roles.Stores:
		return outcomes(ref, at.at(durable), at.failing(op))
	case op.Kind == roles.WritesFile || op.Kind == roles.Stages:
		return outcomes(ref, at.at(pending), at.failing(op))
	}
	// A buffer keeps its error for Flush to report.
	return typestate.Stay(at.at(pending))
}

func outcomes[S comparable](call valueflow.Ref, success, failure S) []typestate.Outcome[S] {
	if !typestate.CanFail(call.Value) {
		return typestate.Stay(success)
	}
	return typestate.Either(success, failure)
}

// settle applies a flush, sync or commit to the record that is under way.
func (p *proof) settle(ref valueflow.Ref, at progress, op *roles.LedgerOp) (results []typestate.Outcome[progress]) {
	if op.Kind == roles.Commits {
		for _, o := range p.explorer.Call(ref, at) {
			switch staged := o.State; {
			case o.Status != typestate.Zero && o.Status != typestate.Unknown:
				o.State = p.returned(ref, o)
				results = append(results, o)
			case staged.stage == pending && staged.op.Kind == roles.Stages && p.commitsAreVolatile():
				results = append(results, typestate.Either(staged.at(flushed), staged.failing(op))...)
			case staged.stage == pending && staged.op.Kind == roles.Stages:
				results = append(results, typestate.Either(staged.at(durable), staged.failing(op))...)
			default:
				results = append(results, typestate.Stay(staged)...)
			}
		}
		return results
	}
	switch {
	case op.Kind == roles.Flushes && at.stage == pending && at.op.Kind == roles.Buffers:
		return outcomes(ref, at.at(flushed), at.failing(op))
	case op.Kind == roles.Flushes && at.stage == pending && at.op.Kind == roles.BuffersSynced,
		op.Kind == roles.Syncs && (at.stage == flushed || at.stage == pending && at.op.Kind == roles.WritesFile) && p.Syncs(op, at.op):
		return outcomes(ref, at.at(durable), at.failing(op))
	}
	return typestate.Stay(at)
}

// commitsAreVolatile reports whether the program turns syncing off for its database.
func (p *proof) commitsAreVolatile() bool {
	return slices.ContainsFunc(p.Settings(model.NoSync), func(w *valueflow.Write) bool {
		return w.Value != nil && w.Value.Op == ir.Const && !w.Value.IsZero()
	})
}
