package ledgerorder

import (
	"cmp"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/typestate"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles"
	"github.com/policylint/policylint/internal/rule/check"
)

// A proof holds the states in which one install can be reached.
type proof struct {
	*check.Subject
	episode *roles.Episode
	install *roles.Install
	records []*roles.LedgerOp // those that describe the grant
	ops     map[valueflow.Site]*roles.LedgerOp

	leadsTo  map[valueflow.Ref]*roles.LedgerOp // the calls that lead to a record and not to the install
	nonEmpty map[valueflow.Ref]bool
	arrivals []progress
	later    *roles.LedgerOp // a record that follows an unrecorded install
	explorer *typestate.Explorer[progress]
}

func prove(s *check.Subject, e *roles.Episode, in *roles.Install) *proof {
	p := &proof{Subject: s, episode: e, install: in, ops: map[valueflow.Site]*roles.LedgerOp{}, nonEmpty: map[valueflow.Ref]bool{}}
	for _, op := range e.Ledger {
		if op.Describes(in) {
			p.records = append(p.records, op)
		}
	}
	for _, op := range e.Ledger {
		if op.Content == nil && len(p.records) > 0 || slices.Contains(p.records, op) {
			p.ops[valueflow.SiteOf(op.At)] = op
		}
	}
	p.mergeAlike()
	p.leadsTo = map[valueflow.Ref]*roles.LedgerOp{}
	for _, op := range p.records {
		for _, call := range valueflow.Stack(op.At) {
			p.leadsTo[call] = p.ops[valueflow.SiteOf(op.At)]
		}
	}
	for _, call := range valueflow.Stack(in.At) {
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
		_, call := valueflow.Diverge(p.install.At, op.At)
		c := class{call.Value, op.Kind}
		first[c] = cmp.Or(first[c], op)
		p.ops[valueflow.SiteOf(op.At)] = first[c]
	}
}

// newExplorer returns an explorer that enters the functions on the way to the install,
// the ledger and the extra instructions, and those that also admits.
func newExplorer[S comparable](p *proof, step func(valueflow.Ref, S) []typestate.Outcome[S], also func(*program.Func) bool, extra ...valueflow.Ref) *typestate.Explorer[S] {
	entered := map[*program.Func]bool{}
	for _, op := range p.episode.Ledger {
		if p.ops[valueflow.SiteOf(op.At)] != nil {
			extra = append(extra, op.At)
		}
	}
	for _, ref := range append(extra, p.install.At) {
		for _, on := range valueflow.Stack(ref) {
			entered[on.Value.Func()] = true
		}
	}
	return &typestate.Explorer[S]{
		Graph:  p.Graph,
		Enters: func(fn *program.Func) bool { return entered[fn] || also != nil && also(fn) },
		Step: func(ref valueflow.Ref, at S) []typestate.Outcome[S] {
			if len(ref.Value.Callees()) > 0 && !p.BelongsTo(p.episode.Entry, ref) {
				return typestate.Stay(at)
			}
			return step(ref, at)
		},
		Assume: p.isNonEmpty,
	}
}

func run[S comparable](x *typestate.Explorer[S], e *roles.Episode, start S) []typestate.Outcome[S] {
	if e.Loop != nil {
		return x.RunTurn(e.Loop, start)
	}
	return x.Run(e.Func, start)
}

// isNonEmpty holds for the list of grants, since an empty one installs nothing, and for
// the path of the ledger, since a runtime that is given none has chosen to keep no record.
func (p *proof) isNonEmpty(ref valueflow.Ref) bool {
	nonEmpty, known := p.nonEmpty[ref]
	if !known {
		nonEmpty = len(p.records) > 0 && p.isGrantsOrPath(ref)
		p.nonEmpty[ref] = nonEmpty
	}
	return nonEmpty
}

func (p *proof) isGrantsOrPath(ref valueflow.Ref) bool {
	if ref.Value.Type.Kind == ir.String {
		texts := p.Texts(ref)
		return slices.ContainsFunc(p.records, func(op *roles.LedgerOp) bool {
			return slices.ContainsFunc(texts, func(text string) bool { return valueflow.Constant(text) == " " && slices.Contains(op.Paths, text) })
		})
	}
	content := p.ContentOf(ref)
	return slices.ContainsFunc(content.Subject(), p.install.Grant.Holds) &&
		!slices.ContainsFunc(content.Inputs, func(leaf *valueflow.Step) bool { return !p.install.Grant.Holds(leaf) })
}

func (p *proof) isInstall(ref valueflow.Ref) bool {
	return valueflow.SiteOf(ref) == valueflow.SiteOf(p.install.At)
}

// arrival returns a state of one of the stages in which the install can be reached.
func (p *proof) arrival(stages ...stage) (progress, bool) {
	i := slices.IndexFunc(p.arrivals, func(at progress) bool { return slices.Contains(stages, at.stage) })
	if i < 0 {
		return progress{}, false
	}
	return p.arrivals[i], true
}
