package roles

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/words"
)

// Describes reports whether an operation writes something of an install's grant.
func (op *LedgerOp) Describes(in *Install) bool {
	if op.Content == nil {
		return false
	}
	if len(in.Grant.Subject()) == 0 || len(in.Grant.Inputs) == 0 && op.IsNamed {
		return op.IsNamed || op.Kind == Stores
	}
	savesPolicy := !in.Kernel && valueflow.Precedes(in.At, op.At) && (len(op.Content.Policy) > 0 || slices.ContainsFunc(op.Content.Ambient, isWholeObject))
	return savesPolicy || slices.ContainsFunc(in.Grant.Subject(), op.Content.Holds) || in.Reads(op.Paths) && valueflow.Precedes(op.At, in.At)
}

// isWholeObject reports whether a leaf is all of a variable, or of a struct in a field of the receiver, and so may hold the policy.
func isWholeObject(leaf *valueflow.Step) bool {
	if leaf.Path == nil {
		return true
	}
	t := leaf.Path.Head.Type
	return leaf.Value.IsReceiver() && leaf.Path.Rest == nil && t != nil && t.Deref().Kind == ir.Struct
}

// Reads reports whether the grant is read from one of the files.
func (in *Install) Reads(paths []string) bool {
	return slices.ContainsFunc(in.files, func(file string) bool { return slices.Contains(paths, file) })
}

// filesRead returns the paths of the files that some content is read from.
func (r *Roles) filesRead(c *Content) (paths []string) {
	for _, leaf := range slices.Concat(c.Inputs, c.Ambient) {
		if row := r.Row(leaf.Site(), leaf.Frame, model.ReadFile, model.Open); row != nil {
			paths = append(paths, r.Texts(leaf.With(leaf.Site().Operand(row.Subject)))...)
		}
	}
	return paths
}

// Replays reports whether an install only puts back what the program has itself recorded.
func (r *Roles) Replays(e *Episode, in *Install) bool {
	if slices.ContainsFunc(e.Ledger, func(op *LedgerOp) bool {
		return op.Describes(in) && (len(in.files) == 0 || valueflow.Precedes(op.At, in.At))
	}) {
		return false
	}
	return slices.ContainsFunc(in.Grant.Inputs, r.comesFromLedger) || len(in.files) > 0 && in.Reads(r.recordedFiles())
}

func (r *Roles) comesFromLedger(leaf *valueflow.Step) bool {
	switch site := leaf.Site(); {
	case r.Row(site, nil, model.Restore) != nil && r.Count(model.Query, model.Record, model.Stage) > 0:
		return true
	case site.Op == ir.Invoke && site.IsOpaque():
		store := site.Args[0]
		return words.Ledger.In(store.Type.Name(), store.String()) || r.isUsedAsLedger(store.Type)
	case site.Op == ir.Param:
		return slices.ContainsFunc(site.Func().Callers, func(call *program.Value) bool { return call.IsOpaque() && words.Ledger.In(call.CalleeName()) })
	}
	return false
}

func (r *Roles) isUsedAsLedger(iface *program.Type) bool {
	for _, v := range r.ledgerCandidates().All {
		if v.Op == ir.Invoke && v.Args[0].Type == iface && v.Symbol.Pkg != nil {
			return true
		}
	}
	return false
}

// recordedFiles returns the paths that the program writes while tools run.
func (r *Roles) recordedFiles() []string {
	if r.recordedPaths == nil {
		r.recordedPaths = []string{}
		for _, call := range r.Calls(model.Write, model.WriteFile, model.Rename) {
			if !r.IsLive(call) && !call.Func().IsExported() {
				continue
			}
			if row := call.Symbol.Row(model.Rename); row != nil {
				r.recordedPaths = append(r.recordedPaths, r.Texts(valueflow.Ref{Value: call.Operand(row.Subject)})...)
			} else if op := r.ledgerOpAt(valueflow.Ref{Value: call}); op != nil {
				r.recordedPaths = append(r.recordedPaths, op.Paths...)
			}
		}
	}
	return r.recordedPaths
}

// HasLedger reports whether a package keeps records itself.
func (r *Roles) HasLedger(pkg *program.Package) bool {
	for _, v := range r.ledgerCandidates().All {
		if v.Func().Pkg != pkg || !v.IsCall() {
			continue
		}
		if r.standsForLedger(v) && namesLedger(valueflow.Ref{Value: v}) || r.Row(v, nil, model.Sync, model.Query, model.Commit) != nil {
			return true
		}
	}
	return false
}
