package ledgerorder

import (
	"cmp"
	"slices"

	"github.com/policylint/policylint/internal/check"
	"github.com/policylint/policylint/internal/flow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/paths"
	"github.com/policylint/policylint/internal/program"
	"github.com/policylint/policylint/internal/roles"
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

// A proof holds the states in which one install can be reached.
type proof struct {
	*check.Subject
	episode *roles.Episode
	install *roles.Install
	records []*roles.LedgerOp // those that describe the grant
	ops     map[flow.Site]*roles.LedgerOp

	leadsTo  map[flow.Ref]*roles.LedgerOp // the calls that lead to a record and not to the install
	nonEmpty map[flow.Ref]bool
	arrivals []progress
	later    *roles.LedgerOp // a record that follows an unrecorded install
	explorer *paths.Explorer[progress]
}

func prove(s *check.Subject, e *roles.Episode, in *roles.Install) *proof {
	p := &proof{Subject: s, episode: e, install: in, ops: map[flow.Site]*roles.LedgerOp{}, nonEmpty: map[flow.Ref]bool{}}
	for _, op := range e.Ledger {
		if op.Describes(in) {
			p.records = append(p.records, op)
		}
	}
	for _, op := range e.Ledger {
		if op.Content == nil && len(p.records) > 0 || slices.Contains(p.records, op) {
			p.ops[flow.SiteOf(op.At)] = op
		}
	}
	p.mergeAlike()
	p.leadsTo = map[flow.Ref]*roles.LedgerOp{}
	for _, op := range p.records {
		for _, call := range flow.Stack(op.At) {
			p.leadsTo[call] = p.ops[flow.SiteOf(op.At)]
		}
	}
	for _, call := range flow.Stack(in.At) {
		delete(p.leadsTo, call)
	}
	p.explorer = newExplorer(p, p.step, nil)
	p.explorer.Returned = p.returned
	run(p.explorer, e, progress{})
	return p
}

// maxRecords is how many records are told apart. A store with many back ends has more, and they would multiply the states.
const maxRecords = 8

// mergeAlike lets one record stand for all of its kind that the same call leads to.
func (p *proof) mergeAlike() {
	if len(p.records) <= maxRecords {
		return
	}
	type class struct {
		call *program.Value
		kind roles.OpKind
	}
	first := map[class]*roles.LedgerOp{}
	for _, op := range p.records {
		_, call := flow.Diverge(p.install.At, op.At)
		c := class{call.Value, op.Kind}
		first[c] = cmp.Or(first[c], op)
		p.ops[flow.SiteOf(op.At)] = first[c]
	}
}

// newExplorer returns an explorer that enters the functions on the way to the install,
// the ledger and the extra instructions, and those that also admits.
func newExplorer[S comparable](p *proof, step func(flow.Ref, S) []paths.Outcome[S], also func(*program.Func) bool, extra ...flow.Ref) *paths.Explorer[S] {
	entered := map[*program.Func]bool{}
	for _, op := range p.episode.Ledger {
		if p.ops[flow.SiteOf(op.At)] != nil {
			extra = append(extra, op.At)
		}
	}
	for _, ref := range append(extra, p.install.At) {
		for _, on := range flow.Stack(ref) {
			entered[on.Value.Func()] = true
		}
	}
	return &paths.Explorer[S]{
		Graph:  p.Graph,
		Enters: func(fn *program.Func) bool { return entered[fn] || also != nil && also(fn) },
		Step: func(ref flow.Ref, at S) []paths.Outcome[S] {
			if len(ref.Value.Callees()) > 0 && !p.BelongsTo(p.episode.Entry, ref) {
				return paths.Stay(at)
			}
			return step(ref, at)
		},
		Assume: p.isNonEmpty,
	}
}

// returned counts an error from a function that writes the record as the record's failure, even if it never got that far.
func (p *proof) returned(call flow.Ref, o paths.Outcome[progress]) progress {
	if o.State.stage != unrecorded || o.Status != paths.NonZero || !paths.CanFail(call.Value) {
		return o.State
	}
	if op := p.leadsTo[call]; op != nil {
		return o.State.failing(op)
	}
	return o.State
}

func run[S comparable](x *paths.Explorer[S], e *roles.Episode, start S) []paths.Outcome[S] {
	if e.Loop != nil {
		return x.RunTurn(e.Loop, start)
	}
	return x.Run(e.Func, start)
}

// isNonEmpty holds for the list of grants, since an empty one installs nothing, and for
// the path of the ledger, since a runtime that is given none has chosen to keep no record.
func (p *proof) isNonEmpty(ref flow.Ref) bool {
	nonEmpty, known := p.nonEmpty[ref]
	if !known {
		nonEmpty = len(p.records) > 0 && p.isGrantsOrPath(ref)
		p.nonEmpty[ref] = nonEmpty
	}
	return nonEmpty
}

func (p *proof) isGrantsOrPath(ref flow.Ref) bool {
	if ref.Value.Type.Kind == ir.String {
		texts := p.Texts(ref)
		return slices.ContainsFunc(p.records, func(op *roles.LedgerOp) bool {
			return slices.ContainsFunc(texts, func(text string) bool { return flow.Constant(text) == " " && slices.Contains(op.Paths, text) })
		})
	}
	content := p.ContentOf(ref)
	return slices.ContainsFunc(content.Subject(), p.install.Grant.Holds) &&
		!slices.ContainsFunc(content.Inputs, func(leaf *flow.Step) bool { return !p.install.Grant.Holds(leaf) })
}

func (p *proof) isInstall(ref flow.Ref) bool { return flow.SiteOf(ref) == flow.SiteOf(p.install.At) }

func (p *proof) step(ref flow.Ref, at progress) []paths.Outcome[progress] {
	v := ref.Value
	if p.isInstall(ref) {
		if !slices.Contains(p.arrivals, at) {
			p.arrivals = append(p.arrivals, at)
		}
		at.owed = at.owed || at.stage == unrecorded
		return paths.Stay(at)
	}
	if op := p.ops[flow.SiteOf(ref)]; op != nil {
		if v.Mode&ir.Go != 0 {
			return paths.Stay(p.detach(at, op))
		}
		return p.advance(ref, at, op)
	}
	switch {
	case v.IsCall() && v.IsConcurrent():
		for _, o := range p.explorer.Call(ref, at) {
			if o.State.op != at.op {
				return paths.Stay(p.detach(at, o.State.op))
			}
			at.owed = at.owed || o.State.owed
		}
		return paths.Stay(at)
	case awaitsResult(p.Subject, ref) && (at.stage == detached || at.stage == pending && at.op.Kind == roles.Queues):
		return paths.Either(at.at(durable), at.failing(at.op))
	}
	return nil
}

// awaitsResult reports whether an instruction waits for another goroutine to say how it fared.
func awaitsResult(s *check.Subject, ref flow.Ref) bool {
	v := ref.Value
	return v.IsReceive() && v.ResultTypes()[0].IsError() || s.Row(v, ref.Frame, model.Join) != nil && paths.CanFail(v)
}

func (at progress) at(s stage) progress {
	at.stage = s
	return at
}

func (at progress) failing(op *roles.LedgerOp) progress {
	at.stage, at.fault = failed, op
	return at
}

func (p *proof) detach(at progress, op *roles.LedgerOp) progress {
	if p.noteLater(at, op); at.stage == durable {
		return at
	}
	return progress{stage: detached, op: op, owed: at.owed}
}

// noteLater tells a record that comes after the install from that of the next turn of a loop.
func (p *proof) noteLater(at progress, op *roles.LedgerOp) {
	install, record := flow.Diverge(p.install.At, op.At)
	isNextTurn := record.Value.Mode&ir.Defer == 0 && flow.Precedes(op.At, p.install.At) && !install.Value.Dominates(record.Value)
	follows := record.Value.Mode&ir.Defer != 0 || flow.Precedes(p.install.At, op.At)
	if at.owed && p.later == nil && follows && !isNextTurn {
		p.later = op
	}
}

func (p *proof) advance(ref flow.Ref, at progress, op *roles.LedgerOp) []paths.Outcome[progress] {
	if op.Content == nil {
		return p.settle(ref, at, op)
	}
	p.noteLater(at, op)
	isSideNote := op.Kind == roles.Remembers || op.Kind == roles.Queues
	if at.op != op && (at.stage == durable || isSideNote && at.stage != unrecorded) {
		return paths.Stay(at)
	}
	at.op, at.fault = op, nil
	switch {
	case op.Kind == roles.Stores && !paths.CanFail(ref.Value) && ref.Value.Op != ir.Call:
		return paths.Stay(at.failing(op))
	case op.Kind == roles.Stores:
		return outcomes(ref, at.at(durable), at.failing(op))
	case op.Kind == roles.WritesFile || op.Kind == roles.Stages:
		return outcomes(ref, at.at(pending), at.failing(op))
	}
	// A buffer keeps its error for Flush to report.
	return paths.Stay(at.at(pending))
}

func outcomes[S comparable](call flow.Ref, success, failure S) []paths.Outcome[S] {
	if !paths.CanFail(call.Value) {
		return paths.Stay(success)
	}
	return paths.Either(success, failure)
}

// settle applies a flush, sync or commit to the record that is under way.
func (p *proof) settle(ref flow.Ref, at progress, op *roles.LedgerOp) (results []paths.Outcome[progress]) {
	if op.Kind == roles.Commits {
		for _, o := range p.explorer.Call(ref, at) {
			switch staged := o.State; {
			case o.Status != paths.Zero && o.Status != paths.Unknown:
				o.State = p.returned(ref, o)
				results = append(results, o)
			case staged.stage == pending && staged.op.Kind == roles.Stages && p.commitsAreVolatile():
				results = append(results, paths.Either(staged.at(flushed), staged.failing(op))...)
			case staged.stage == pending && staged.op.Kind == roles.Stages:
				results = append(results, paths.Either(staged.at(durable), staged.failing(op))...)
			default:
				results = append(results, paths.Stay(staged)...)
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
	return paths.Stay(at)
}

// commitsAreVolatile reports whether the program turns syncing off for its database.
func (p *proof) commitsAreVolatile() bool {
	return slices.ContainsFunc(p.Writes, func(w *flow.Write) bool {
		last := w.Path.LastField()
		return last != nil && last.Head.Row(model.NoSync) != nil && w.Value != nil && w.Value.Op == ir.Const && !w.Value.IsZero()
	})
}

// arrival returns a state of one of the stages in which the install can be reached.
func (p *proof) arrival(stages ...stage) (progress, bool) {
	i := slices.IndexFunc(p.arrivals, func(at progress) bool { return slices.Contains(stages, at.stage) })
	if i < 0 {
		return progress{}, false
	}
	return p.arrivals[i], true
}

// change says what the install does, as the start of a message.
func (p *proof) change() string {
	site := p.install.At.Value
	return site.Func().String() + " " + p.install.Verb + " " + p.install.Target
}

// recordName returns the call that leads to a record, as the function that also installs makes it.
func (p *proof) recordName(op *roles.LedgerOp) string {
	_, record := flow.Diverge(p.install.At, op.At)
	for _, ref := range flow.Stack(op.At) {
		if ref.Frame == record.Frame || record.Value == nil {
			if ref.Value.IsCall() && ref.Value.Args != nil && ref.Value.Args[0].Op == ir.Closure || ref.Value.Op == ir.Call && ref.Value.Symbol.Func != nil && ref.Value.Symbol.Func.Parent != nil {
				record.Value = nil // a function literal has no name to give
				continue
			}
			if ref.Value.IsCall() {
				return ref.Value.CalleeName()
			}
			return "the write to " + ref.Value.Args[0].String()
		}
	}
	return op.At.Value.Func().String()
}

// traceTo returns the way from where the install and the record part to the record itself.
func (p *proof) traceTo(op *roles.LedgerOp, message string) (t check.Trace) {
	_, record := flow.Diverge(p.install.At, op.At)
	t.Calls(op.At.Frame.Calls()[slices.Index(flow.Stack(op.At), record):])
	t.Add(op.At.Value, "%s", message)
	return t
}
