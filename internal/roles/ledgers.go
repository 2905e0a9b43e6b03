package roles

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/names"
	"github.com/policylint/policylint/internal/roles/tool"
	"github.com/policylint/policylint/internal/roles/words"
)

// A LedgerOp is a step towards keeping a record.
type LedgerOp struct {
	At      valueflow.Ref
	Kind    OpKind
	Content *Content // of what it writes; nil for Flushes, Syncs and Commits
	IsNamed bool     // names on the way say that it keeps a record
	Paths   []string // of the file, if it writes one

	file []*valueflow.Step
}

// An OpKind says how far a LedgerOp takes a record.
type OpKind uint8

const (
	Remembers     OpKind = iota + 1 // keeps it in memory
	Queues                          // hands it to another goroutine
	Stages                          // adds it to an open transaction
	Buffers                         // writes it to a buffer in front of a file
	BuffersSynced                   // the same, and the file was opened with O_SYNC
	WritesFile                      // writes it to a file
	Stores                          // stores it durably

	Flushes
	Syncs
	Commits
)

var ledgerEffects = []model.Effect{
	model.Write, model.WriteFile, model.Flush, model.Sync, model.Record, model.Query, model.Stage, model.Commit, model.Remote,
}

func (r *Roles) ledgerCandidates() *program.Sites {
	if r.ledgerSites != nil {
		return r.ledgerSites
	}
	// Most writes go to a terminal, a connection or a buffer, whoever calls them.
	found := slices.DeleteFunc(r.Calls(ledgerEffects...), func(call *program.Value) bool {
		row := r.Row(call, nil, model.Write)
		return row != nil && !r.mayBeFile(call.Operand(row.Subject))
	})
	for v := range r.Values() {
		sends := (v.Op == ir.Send || v.Op == ir.Select) && len(r.WritesBy(v)) > 0
		if sends || r.declared.GivesCall("ledger", v) || r.standsForLedger(v) || r.remembers(v) {
			found = append(found, v)
		}
	}
	r.ledgerSites = program.NewSites(found...)
	return r.ledgerSites
}

func (r *Roles) mayBeFile(writer *program.Value) bool {
	if writer.Plain().Type.In(model.Connection, model.Memory) {
		return false
	}
	op := &LedgerOp{IsNamed: true}
	r.classifyWrite(op, valueflow.Ref{Value: writer})
	return op.Kind != 0
}

// KeepsRecords reports whether fn may run a ledger operation.
func (r *Roles) KeepsRecords(fn *program.Func) bool { return r.ledgerCandidates().ReachedBy(fn) }

// standsForLedger reports whether a call out of sight is handed data and can do little with it but keep it.
func (r *Roles) standsForLedger(call *program.Value) bool {
	if call.Op == ir.Call || !call.IsOpaque() || len(call.Arguments()) == 0 || r.declared.Withdraws("ledger", call.Symbol) {
		return false
	}
	holder, name := call.Args[0], names.Called(call)
	if holder.Type.IsLibrary() || call.Op == ir.Invoke && call.Symbol.Pkg == nil || tool.IsExtensionPoint(holder.Type) {
		return false
	}
	results := call.ResultTypes()
	owner := []string{holder.Type.Name(), holder.String()}
	switch named := words.Ledger.In(append(owner, name)...) && words.Recording.In(name) || words.Ledger.Starts(name) && !words.Escalating.Starts(name); {
	case named:
		return true
	case notRecording.Starts(name) || notRecording.Ends(owner[0]) && !words.Recording.In(name):
		return false
	case call.Op == ir.Apply || len(results) != 1:
		return words.Recording.Starts(name) && (len(results) > 0 && results[len(results)-1].IsError() || words.Ledger.In(owner...))
	}
	return results[0].IsError()
}

// remembers reports whether an instruction adds to a list or map that is named for keeping records.
func (r *Roles) remembers(v *program.Value) bool {
	if v.Op != ir.Update && (v.Op != ir.Store || !v.Args[1].IsBuiltin("append")) {
		return false
	}
	last := r.WritesBy(v)[0].Path.LastField()
	if last == nil || r.Policy.Cell(last.Head) != nil || r.declared.Withdraws("ledger", last.Head) {
		return false
	}
	if words.NotRules.In(last.Head.Base()) && !words.Ledger.In(last.Head.Qualifier()) {
		return false
	}
	return words.Ledger.In(last.Head.Name) || implementsLedger(v.Func())
}

// implementsLedger reports whether fn is a method, such as "Append(...) error", that is called through an interface.
func implementsLedger(fn *program.Func) bool {
	return words.Recording.Starts(fn.Name()) && len(fn.Results) == 1 && fn.Results[0].IsError() &&
		slices.ContainsFunc(fn.Callers, func(call *program.Value) bool { return call.Op == ir.Invoke })
}

func (r *Roles) findLedgerOps(e *Episode) {
	l := r.ledgerCandidates()
	installing := map[*program.Func]bool{}
	for _, in := range e.Installs {
		for _, ref := range valueflow.Stack(in.At) {
			installing[ref.Value.Func()] = true
		}
	}
	r.Descend(e.Entry, func(f *program.Frame) bool {
		fn := f.Callee
		_, isDeclared := r.declared.Lookup("ledger", fn.Symbol)
		return l.ReachedBy(fn) && isNear(f, installing) && !isLogging(fn) && !isDeclared
	}, func(at valueflow.Ref) {
		if l.Has(at.Value) {
			if op := r.ledgerOpAt(at); op != nil {
				e.Ledger = append(e.Ledger, op)
			}
		}
	})
}

// isLogging reports whether fn is the program's own diagnostic logger.
func isLogging(fn *program.Func) bool {
	return logLevels.Starts(fn.Name()) && len(fn.Results) == 0 && (logging.Ends(fn.Pkg.Name) || logging.Ends(fn.Symbol.Qualifier()))
}

var (
	logging   = words.Of("log logger logging")
	logLevels = words.Of("debug debugf info infof warn warnf warning error errorf log logf printf")
)

// ledgerDepth is how many functions, mere wrappers aside, may lie between the way to an install and its record.
const ledgerDepth = 4

// wrapperBlocks is the size of a function that makes one call and tests its error.
const wrapperBlocks = 3

func isNear(f *program.Frame, installing map[*program.Func]bool) bool {
	depth := 0
	for ; f != nil && !installing[f.Callee] && depth <= ledgerDepth; f = f.Caller {
		if len(f.Callee.Blocks) > wrapperBlocks {
			depth++
		}
	}
	return depth <= ledgerDepth
}

func (r *Roles) ledgerOpAt(at valueflow.Ref) *LedgerOp {
	v := at.Value
	op := &LedgerOp{At: at, IsNamed: namesLedger(at)}
	var data []*program.Value
	switch row := r.Row(v, at.Frame, ledgerEffects...); {
	case r.declared.GivesCall("ledger", v) || r.standsForLedger(v):
		op.Kind, op.IsNamed, data = Stores, op.IsNamed || words.Recording.In(names.Called(v)) || r.declared.GivesCall("ledger", v), v.Arguments()
	case v.Op == ir.Send || v.Op == ir.Select:
		for _, w := range r.WritesBy(v) {
			isStatus := w.Value.Type.IsError() || w.Value.Type.Kind == ir.Bool
			if op.IsNamed && !isStatus && words.Recording.In(v.Func().Name()) || r.isDrainedToLedger(w) {
				op.Kind, data = Queues, append(data, w.Value)
			}
		}
	case !v.IsCall():
		op.Kind, op.IsNamed, data = Remembers, true, v.Args[1:]
	case row == nil:
	default:
		data = v.Data(row)
		r.classifyOp(op, row)
	}
	if op.Kind == 0 {
		return nil
	}
	if op.Kind < Flushes {
		var refs []valueflow.Ref
		for _, value := range data {
			refs = append(refs, at.With(value))
		}
		if v.Symbol != nil && v.Symbol.Row(model.WriteFile) != nil {
			refs = append(refs, at.Arg(0))
		}
		op.Content = r.ContentOf(refs...)
	}
	return op
}

// namesLedger reports whether a name on the way to an instruction speaks of keeping records.
func namesLedger(at valueflow.Ref) bool {
	return slices.ContainsFunc(valueflow.Stack(at), func(ref valueflow.Ref) bool {
		v := ref.Value
		if !v.IsCall() {
			return len(v.Args) > 0 && words.Ledger.In(v.Args[0].String())
		}
		name := v.CalleeName()
		if v.IsOpaque() && len(v.Args) > 0 {
			name += " " + v.Args[0].String()
		}
		return words.Ledger.In(name) || !v.IsOpaque() && saving.Starts(names.Called(v))
	})
}

var saving = words.Of("save store commit append insert")

// notRecording names an interface method that is handed a grant without keeping it.
var notRecording = words.Of(`log logf logger debug info warn warning print printf trace metric observe notify notifier announce alert
		emit publish broadcast send post validate validator check verify ask confirm prompt approve approver
		authorize review allow permit install installer apply enforce update set swap load reload program widen
		pause resume freeze thaw suspend drain barrier wait close stop start run handle serve dial get`)
