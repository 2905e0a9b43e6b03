package roles

import (
	"slices"

	"github.com/policylint/policylint/internal/flow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/program"
	"github.com/policylint/policylint/internal/words"
)

// Describes reports whether an operation writes something of an install's grant.
func (op *LedgerOp) Describes(in *Install) bool {
	if op.Content == nil {
		return false
	}
	if len(in.Grant.Subject()) == 0 || len(in.Grant.Inputs) == 0 && op.IsNamed {
		return op.IsNamed || op.Kind == Stores
	}
	savesPolicy := !in.Kernel && Precedes(in.At, op.At) && (len(op.Content.Policy) > 0 || slices.ContainsFunc(op.Content.Ambient, func(s *flow.Step) bool {
		return s.Path == nil || s.Value.IsReceiver() && s.Path.Rest == nil && s.Path.Head.Type != nil && s.Path.Head.Type.Deref().Kind == ir.Struct
	}))
	return savesPolicy || slices.ContainsFunc(in.Grant.Subject(), op.Content.Holds) || in.Reads(op.Paths) && Precedes(op.At, in.At)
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
	if slices.ContainsFunc(e.Ledger, func(op *LedgerOp) bool { return op.Describes(in) && (len(in.files) == 0 || Precedes(op.At, in.At)) }) {
		return false
	}
	for _, leaf := range in.Grant.Inputs {
		site := leaf.Site()
		if r.Row(site, nil, model.Restore) != nil && len(r.Calls(model.Query, model.Record, model.Stage)) > 0 {
			return true
		}
		if site.Op == ir.Invoke && site.IsOpaque() && (words.Ledger.In(site.Args[0].Type.Name(), site.Args[0].String()) || r.isUsedAsLedger(site.Args[0].Type)) {
			return true
		}
		if site.Op == ir.Param && slices.ContainsFunc(site.Func().Callers, func(call *program.Value) bool { return call.IsOpaque() && words.Ledger.In(call.CalleeName()) }) {
			return true
		}
	}
	return len(in.files) > 0 && in.Reads(r.recordedFiles())
}

func (r *Roles) isUsedAsLedger(iface *program.Type) bool {
	for v := range r.ledgerCandidates().candidates {
		if v.Op == ir.Invoke && v.Args[0].Type == iface && v.Symbol.Pkg != nil {
			return true
		}
	}
	return false
}

// recordedFiles returns the paths that the program writes while tools run.
func (r *Roles) recordedFiles() []string {
	if r.recorded == nil {
		r.recorded = []string{}
		for _, call := range r.Calls(model.Write, model.WriteFile, model.Rename) {
			if !r.IsLive(call) && !call.Func().IsExported() {
				continue
			}
			if row := call.Symbol.Row(model.Rename); row != nil {
				r.recorded = append(r.recorded, r.Texts(flow.Ref{Value: call.Operand(row.Subject)})...)
			} else if op := r.ledgerOpAt(flow.Ref{Value: call}); op != nil {
				r.recorded = append(r.recorded, op.Paths...)
			}
		}
	}
	return r.recorded
}

// HasLedger reports whether a package keeps records itself.
func (r *Roles) HasLedger(pkg *program.Package) bool {
	for v := range r.ledgerCandidates().candidates {
		if v.Func().Pkg == pkg && v.IsCall() && (r.standsForLedger(v) && namesLedger(flow.Ref{Value: v}) || r.Row(v, nil, model.Sync, model.Query, model.Commit) != nil) {
			return true
		}
	}
	return false
}
