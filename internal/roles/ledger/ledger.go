// Package ledger finds the operations that keep a record, and tells which of them record a grant.
//
// An operation is a modelled write, sync or commit, or a call through an interface of the program that has
// no implementation in it. It records a grant if the slices of the two share an input. Both are
// overapproximated, so a write that merely mentions a grant can hide a missing record.
package ledger

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/memo"
	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/declared"
	"github.com/policylint/policylint/internal/roles/install"
	"github.com/policylint/policylint/internal/roles/live"
	"github.com/policylint/policylint/internal/roles/names"
	"github.com/policylint/policylint/internal/roles/policy"
)

// An Op is a step towards keeping a record.
type Op struct {
	At        valueflow.Ref
	Kind      Kind
	Content   *install.Content // of what it writes; nil for Flushes, Syncs and Commits
	IsNamed   bool             // names on the way say that it keeps a record
	IsBatched bool             // it cannot fail before the commit
	Paths     []string         // of the file, if it writes one

	files []*program.Value // where that file comes into sight
}

// A Kind says how far an Op takes a record.
type Kind uint8

const (
	Remembers     Kind = iota + 1 // keeps it in memory
	Queues                        // hands it to another goroutine
	Stages                        // adds it to an open transaction
	Buffers                       // writes it to a buffer in front of a file
	BuffersSynced                 // the same, and the file was opened with O_SYNC
	WritesFile                    // writes it to a file
	Stores                        // stores it durably

	Flushes
	Syncs
	Commits
)

// String says what an operation of the kind does.
func (k Kind) String() string {
	return [...]string{
		Remembers:     "keeps the record in memory only",
		Queues:        "hands the record to a queue that is drained later",
		Stages:        "adds the record to an open transaction",
		Buffers:       "writes the record to a buffer",
		BuffersSynced: "writes the record to a buffer",
		WritesFile:    "writes the record to a file",
		Stores:        "stores the record",
		Flushes:       "flushes the buffer",
		Syncs:         "syncs the file",
		Commits:       "commits the transaction",
	}[k]
}

// A Finder finds the ledger operations of a program.
type Finder struct {
	*valueflow.Graph
	installs *install.Finder
	policy   *policy.Policy
	live     *live.Liveness
	declared declared.Roles

	// These are worked out on first use.
	sites, stores *program.Sites
	writing       *program.Sites // the stores that are a library's calls
	recordedPaths []string
	saved         memo.Map[*install.Content, map[*pointsto.Location]bool] // the memory that is written out
	drained       memo.Map[*valueflow.Write, bool]
	keeping       memo.Map[*program.Value, bool] // by the receive
	files         memo.Map[valueflow.Ref, []file]
}

// NewFinder returns a finder that has yet to look at the program.
func NewFinder(g *valueflow.Graph, d declared.Roles, l *live.Liveness, p *policy.Policy, installs *install.Finder) *Finder {
	return &Finder{Graph: g, installs: installs, policy: p, live: l, declared: d}
}

var effects = []model.Effect{
	model.Write, model.WriteFile, model.Flush, model.Sync, model.Record, model.Query, model.Stage, model.Commit, model.Remote, model.SaveSettings,
}

// candidates returns the instructions that may be operations in some call stack.
func (r *Finder) candidates() *program.Sites {
	if r.sites != nil {
		return r.sites
	}
	// Most writes go to a terminal, a connection or a buffer, whoever calls them.
	found := slices.DeleteFunc(r.Calls(effects...), func(call *program.Value) bool {
		row := r.Row(call, nil, model.Write)
		return row != nil && !r.mayBeFile(valueflow.Ref{Value: call.Operand(row.Subject)})
	})
	r.writing = program.NewSites(found...)
	var others []*program.Value
	for v := range r.Values() {
		switch {
		case r.declared.GivesCall("ledger", v), r.standsForLedger(v):
			found = append(found, v)
		case isSend(v) && len(r.WritesBy(v)) > 0, r.remembers(v):
			others = append(others, v)
		}
	}
	r.stores, r.sites = program.NewSites(found...), program.NewSites(slices.Concat(found, others)...)
	return r.sites
}

func isSend(v *program.Value) bool { return v.Op == ir.Send || v.Op == ir.Select }

// IsNamedRecord reports whether an instruction may keep a record, and its name, its model or the user says that it is meant to.
func (r *Finder) IsNamedRecord(v *program.Value) bool {
	sites := r.candidates()
	if !sites.Has(v) {
		return sites.RunBy(v) && namesLedger(valueflow.Ref{Value: v})
	}
	if r.Row(v, nil, model.Write, model.WriteFile, model.Remote) != nil || isSend(v) {
		return namesLedger(valueflow.Ref{Value: v})
	}
	return true
}

// MayStore reports whether fn may write to a file or a database.
func (r *Finder) MayStore(fn *program.Func) bool {
	r.candidates()
	return r.stores.ReachedBy(fn)
}

// OpsOf returns the operations that entry may run.
func (r *Finder) OpsOf(entry *live.Entry) (ops []*Op) {
	sites := r.candidates()
	var reached []valueflow.Ref
	r.live.Descend(entry, func(f *program.Frame) bool {
		fn := f.Callee
		if _, isDeclared := r.declared.Lookup("ledger", fn.Symbol); isDeclared || isLogger(fn) {
			return false
		}
		return !hasManyBackends(f.Call) && !live.IsUnlikely(f) && sites.ReachedBy(fn)
	}, func(at valueflow.Ref) {
		if sites.Has(at.Value) {
			reached = append(reached, at)
		}
	})
	// Long call stacks that differ in their first two calls, as two uses of an audit log do, stay apart.
	byFirstCalls := func(at valueflow.Ref) [3]*program.Value {
		calls := at.Frame.Calls()
		return [...]*program.Value{calls[0], calls[1], at.Value}
	}
	for _, at := range live.WithoutDetours(reached, byFirstCalls) {
		if op := r.opAt(at); op != nil {
			ops = append(ops, op)
		}
	}
	return ops
}

func (r *Finder) opAt(at valueflow.Ref) *Op {
	v := at.Value
	op := &Op{At: at, IsNamed: slices.ContainsFunc(valueflow.Stack(at), namesLedger)}
	var data []*program.Value
	switch row := r.Row(v, at.Frame, effects...); {
	case r.declared.GivesCall("ledger", v):
		op.Kind, op.IsNamed, data = Stores, true, v.Arguments()
	case r.standsForLedger(v):
		op.Kind, op.IsNamed, data = Stores, op.IsNamed || names.IsRecording(names.Called(v)), v.Arguments()
	case isSend(v):
		if data = r.queuedRecords(v); len(data) > 0 {
			op.Kind = Queues
		}
	case !v.IsCall():
		op.Kind, op.IsNamed, data = Remembers, true, v.Args[1:]
	case row != nil:
		if data = v.Data(row); row.Effect == model.WriteFile {
			data = append(data, v.Operand(row.Subject))
		}
		r.classify(op, row)
	}
	if op.Kind == 0 {
		return nil
	}
	written := at.WithEach(data)
	if r.Row(v, nil, model.SaveSettings) != nil {
		written = append(written, r.savedBy(at)...)
	}
	if op.Kind < Flushes {
		op.Content = r.installs.ContentOf(written...)
	}
	return op
}
