package ledgerorder

import (
	"cmp"
	"slices"

	"github.com/policylint/policylint/internal/analysis/memo"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/typestate"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/install"
	"github.com/policylint/policylint/internal/roles/ledger"
	"github.com/policylint/policylint/internal/rule/check"
	"github.com/policylint/policylint/internal/rule/finding"
)

// A proof holds the states in which one install can be reached from one entry point.
type proof struct {
	*exploration
	install  *install.Install
	arrivals []arrival
	later    *ledger.Op // a record that follows the install where that has none
}

// An arrival is a state in which an install runs, and the first way there.
type arrival struct {
	progress
	way valueflow.Ref
}

// An exploration runs an entry point once, for all of its installs that have the same records.
type exploration struct {
	*check.Subject
	entry   *roles.Escalation
	records []*ledger.Op
	proofs  []*proof

	isStrictOnly bool

	installs        map[valueflow.Site]*proof
	ops             map[valueflow.Site]*ledger.Op
	leadsTo         map[valueflow.Site]*ledger.Op // the calls that lead to a record and not to an install
	paths           map[string]bool               // of the records' files, where a setting gives the whole path
	representatives memo.Map[effect, *ledger.Op]
	nonEmpty        memo.Map[valueflow.Ref, bool]
	explorer        *typestate.Explorer[progress]
}

// prove returns a proof for each install of an entry point that needs a record.
func prove(s *check.Subject, e *roles.Escalation) (proofs []*proof) {
	var all []*exploration
	for _, in := range e.Installs {
		records := e.Records[in]
		if e.Level(in) < evidence.Certain && len(records) > maxRecords {
			continue
		}
		if s.Ledgers.Replays(in, records) || isRollback(e, in) {
			continue
		}
		if s.OnlyForwards(e, in) {
			continue // the handler is judged on its own
		}
		// What only a strict run judges is kept apart, so that it changes nothing else.
		i := slices.IndexFunc(all, func(x *exploration) bool {
			return slices.Equal(x.records, records) && x.isStrictOnly == e.IsStrictOnly(in)
		})
		if i < 0 {
			i, all = len(all), append(all, newExploration(s, e, records))
			all[i].isStrictOnly = e.IsStrictOnly(in)
		}
		proofs = append(proofs, all[i].add(in))
	}
	for _, x := range all {
		x.explore()
	}
	return proofs
}

// isRollback reports whether an install runs only if a record has failed, and makes again a change that came before that record:
//
//	set(next)
//	if save(next) != nil { set(previous) }
func isRollback(e *roles.Escalation, undo *install.Install) bool {
	return slices.ContainsFunc(e.Installs, func(first *install.Install) bool {
		return first.At.Value == undo.At.Value && slices.ContainsFunc(e.Records[first], func(record *ledger.Op) bool {
			again, save := valueflow.Diverge(undo.At, record.At)
			return save.Value.IsCall() && isInErrorBranch(again.Value.Block, save.Value) && valueflow.Precedes(first.At, record.At)
		})
	})
}

func newExploration(s *check.Subject, e *roles.Escalation, records []*ledger.Op) *exploration {
	x := &exploration{
		Subject: s, entry: e, records: records,
		installs: map[valueflow.Site]*proof{},
		ops:      map[valueflow.Site]*ledger.Op{},
		paths:    map[string]bool{},
		leadsTo:  map[valueflow.Site]*ledger.Op{},
	}
	for _, op := range records {
		x.ops[valueflow.SiteOf(op.At)] = op
		for _, path := range op.Paths {
			if valueflow.Constant(path) == " " {
				x.paths[path] = true
			}
		}
		for _, call := range valueflow.Stack(op.At) {
			x.leadsTo[valueflow.SiteOf(call)] = x.representative(op)
		}
	}
	for _, op := range e.Ledger {
		if op.Content == nil && len(records) > 0 {
			x.ops[valueflow.SiteOf(op.At)] = op
		}
	}
	return x
}

func (x *exploration) add(in *install.Install) *proof {
	p := &proof{exploration: x, install: in}
	x.proofs, x.installs[valueflow.SiteOf(in.At)] = append(x.proofs, p), p
	for _, call := range valueflow.Stack(in.At) {
		delete(x.leadsTo, valueflow.SiteOf(call))
	}
	return p
}

func (x *exploration) explore() {
	var goals []valueflow.Ref
	for _, p := range x.proofs {
		goals = append(goals, p.install.At)
	}
	x.explorer = newExplorer(x, x.step, nil, goals...)
	x.explorer.Returned = x.returned
	run(x.explorer, x.entry, progress{})
	for _, p := range x.proofs {
		p.takeWorstWay()
	}
}

// takeWorstWay sets the stack of the install to one on which it is reached at the earliest stage of its record.
func (p *proof) takeWorstWay() {
	if len(p.arrivals) == 0 {
		return
	}
	in := *p.install
	in.At = slices.MinFunc(p.arrivals, func(a, b arrival) int { return cmp.Compare(a.stage, b.stage) }).way
	p.install = &in
}

// newExplorer returns an explorer that enters the functions on the way to the goals and the ledger, and those that also admits.
// Step is given the operation of the exploration that an instruction is, if any.
func newExplorer[S comparable](x *exploration, step func(valueflow.Ref, *ledger.Op, S) []typestate.Outcome[S], also func(*program.Func) bool, goals ...valueflow.Ref) *typestate.Explorer[S] {
	if also == nil {
		also = func(*program.Func) bool { return false }
	}
	toGoals := trunkOf(goals)
	for _, op := range x.ops {
		goals = append(goals, op.At)
	}
	toAll := trunkOf(goals)
	exact := toAll
	if len(x.records) > maxRecords {
		exact = toGoals
	}
	b := x.branchesOf(exact)
	return &typestate.Explorer[S]{
		Graph:  x.Graph,
		Enters: func(fn *program.Func) bool { return toAll.funcs[fn] || also(fn) },
		Bars: func(f *program.Frame) bool {
			if toAll.has(f) {
				return false
			}
			return !also(f.Callee) || f.Call.IsGuessed()
		},
		Context: b.contextOf,
		Step: func(ref valueflow.Ref, at S) []typestate.Outcome[S] {
			if len(ref.Value.Callees()) > 0 && !x.BelongsTo(x.entry.Entry, ref) {
				return typestate.Stay(at)
			}
			return step(ref, b.opAt(ref), at)
		},
		Assume: x.isNonEmpty,
	}
}

func run[S comparable](x *typestate.Explorer[S], e *roles.Escalation, start S) []typestate.Outcome[S] {
	if e.Loop != nil {
		return x.RunTurn(e.Loop, start)
	}
	return x.Run(e.Func, start)
}

// isNonEmpty holds for the list of grants, since an empty one installs nothing, and for
// the path of the ledger, since a runtime that is given none has chosen to keep no record.
func (x *exploration) isNonEmpty(ref valueflow.Ref) bool {
	if len(x.records) == 0 {
		return false
	}
	return x.nonEmpty.Get(ref, func() bool {
		if ref.Value.Type.Kind == ir.String {
			return x.isLedgerPath(ref)
		}
		content := x.Installer.ContentOf(ref)
		return slices.ContainsFunc(x.proofs, func(p *proof) bool {
			grant := p.install.Grant
			isOther := func(leaf *valueflow.Step) bool { return !grant.Holds(leaf) }
			return grant.Shares(content) && !slices.ContainsFunc(content.Inputs, isOther)
		})
	})
}

func (x *exploration) isLedgerPath(ref valueflow.Ref) bool {
	if len(x.paths) == 0 {
		return false
	}
	return slices.ContainsFunc(x.Texts(valueflow.Ref{Value: ref.Value}), func(text string) bool { return x.paths[text] })
}

func (p *proof) isInstall(ref valueflow.Ref) bool {
	return ref.Value == p.install.At.Value && valueflow.SiteOf(ref) == valueflow.SiteOf(p.install.At)
}

// arrival returns a state of one of the stages in which the install can be reached.
func (p *proof) arrival(stages ...stage) (progress, bool) {
	i := slices.IndexFunc(p.arrivals, func(at arrival) bool { return slices.Contains(stages, at.stage) })
	if i < 0 {
		return progress{}, false
	}
	return p.arrivals[i].progress, true
}

// confidence is low if a role behind the install is doubtful, or the exploration has stopped telling feasible branches apart.
func (p *proof) confidence() finding.Confidence {
	if p.explorer != nil && p.explorer.IsCoarse() {
		return finding.ConfidenceLow
	}
	return evidence.Confidence(p.entry.Level(p.install))
}
