package ledger

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/install"
	"github.com/policylint/policylint/internal/roles/live"
	"github.com/policylint/policylint/internal/roles/names"
)

// Describes reports whether an operation writes something of an install's grant.
func (r *Finder) Describes(op *Op, in *install.Install) bool {
	if op.Content == nil {
		return false
	}
	if r.isMeantFor(op, in) {
		return true
	}
	if op.Content.Shares(in.Grant) {
		return true
	}
	if valueflow.Precedes(op.At, in.At) && r.IsReadBy(op, in) {
		return true
	}
	return valueflow.Precedes(in.At, op.At) && r.savesPolicy(op, in)
}

// isMeantFor reports whether an operation records a change that has nothing to compare, such as lifting a filter.
func (r *Finder) isMeantFor(op *Op, in *install.Install) bool {
	if _, call := valueflow.Diverge(in.At, op.At); live.IsLongWay(op.At) && !op.IsNamedAt(call) {
		return false
	}
	if len(in.Grant.Inputs) == 0 && op.IsNamed {
		return true
	}
	if len(in.Grant.Subject()) > 0 || op.Kind != Stores {
		return false
	}
	// A later call that is out of sight, and not named for a record, may be any kind of tidying up.
	return !r.standsForLedger(op.At.Value) || valueflow.Precedes(op.At, in.At)
}

// IsReadBy reports whether the grant of an install is read from the file that op writes.
func (r *Finder) IsReadBy(op *Op, in *install.Install) bool {
	if len(op.Paths) == 0 || r.writesConstant(op.At) {
		return false
	}
	return overlap(op.Paths, r.installs.FilesOf(in.Grant))
}

// writesConstant reports whether a call fills a file with a text that is compiled in, such as the default settings.
func (r *Finder) writesConstant(call valueflow.Ref) bool {
	row := r.Row(call.Value, nil, model.WriteFile)
	if row == nil {
		return false
	}
	texts := r.Texts(call.With(call.Value.Data(row)[0]))
	return len(texts) > 0 && !slices.ContainsFunc(texts, func(text string) bool { return valueflow.Constant(text) != text })
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(s string) bool { return s != "" && slices.Contains(b, s) })
}

// savesPolicy reports whether an operation writes out the rules that an install changes, or an object that holds them.
func (r *Finder) savesPolicy(op *Op, in *install.Install) bool {
	if in.Kernel {
		return false
	}
	saved := r.saved.Get(op.Content, func() map[*pointsto.Location]bool {
		saved := map[*pointsto.Location]bool{}
		for _, s := range slices.Concat(op.Content.Policy, op.Content.Ambient, op.Content.Inputs) {
			table := s.Ref
			if s.Path != nil && s.Path.Head == program.Key {
				table.Path = nil // a set is saved by its keys
			}
			r.addHeld(saved, r.PointsTo(table))
		}
		return saved
	})
	return slices.ContainsFunc(in.Written, func(l *pointsto.Location) bool { return saved[l] })
}

// addHeld adds some locations, and all that they hold or point to. It goes through no pointer that is not itself policy.
func (r *Finder) addHeld(held map[*pointsto.Location]bool, locations pointsto.Set) {
	for _, l := range locations {
		if held[l] {
			continue
		}
		held[l] = true
		r.addHeld(held, l.Parts())
		if _, isPolicy := r.policy.At(l); isPolicy {
			r.addHeld(held, r.Pointers.Pointees(l))
		}
	}
}

// Replays reports whether an install only puts back what the program has itself recorded. Records are those that describe it.
func (r *Finder) Replays(in *install.Install, records []*Op) bool {
	files := r.installs.FilesOf(in.Grant)
	if slices.ContainsFunc(records, func(op *Op) bool { return len(files) == 0 || valueflow.Precedes(op.At, in.At) }) {
		return false
	}
	if r.replaysSettings(in) {
		return true
	}
	if len(files) > 0 {
		return overlap(files, r.recordedFiles())
	}
	return slices.ContainsFunc(in.Grant.Inputs, r.comesFromLedger)
}

func (r *Finder) comesFromLedger(leaf *valueflow.Step) bool {
	switch site := leaf.Site(); {
	case r.Row(site, nil, model.Restore) != nil:
		return r.isWritten(r.databasesOf(leaf.With(site)))
	case site.Op == ir.Invoke && site.IsOpaque():
		store := site.Args[0]
		return names.IsLedger(store.Type.Name()+" "+store.String()) || r.isUsedAsLedger(store.Type)
	case site.Op == ir.Param:
		readsLedger := func(call *program.Value) bool { return call.IsOpaque() && names.IsLedger(call.CalleeName()) }
		return slices.ContainsFunc(site.Func().Callers, readsLedger)
	}
	return false
}

// isWritten reports whether the program writes to one of some databases.
func (r *Finder) isWritten(databases pointsto.Set) bool {
	return slices.ContainsFunc(r.Calls(model.Query, model.Record, model.Stage, model.Commit), func(call *program.Value) bool {
		at := valueflow.Ref{Value: call}
		return r.databasesOf(at).Overlaps(databases) && r.opAt(at) != nil
	})
}

func (r *Finder) isUsedAsLedger(iface *program.Type) bool {
	return slices.ContainsFunc(r.candidates().All, func(v *program.Value) bool {
		return v.Op == ir.Invoke && v.Args[0].Type == iface && v.Symbol.Pkg != nil
	})
}

// recordedFiles returns the paths that the program writes while tools run.
func (r *Finder) recordedFiles() []string {
	if r.recordedPaths != nil {
		return r.recordedPaths
	}
	paths := []string{}
	for _, call := range r.Calls(model.Write, model.WriteFile, model.Rename) {
		if !r.live.IsLive(call) && !call.Func().IsExported() {
			continue
		}
		at := valueflow.Ref{Value: call}
		if row := call.Symbol.Row(model.Rename); row != nil {
			paths = append(paths, r.Texts(at.With(call.Operand(row.Subject)))...)
		} else if r.candidates().Has(call) && !r.writesConstant(at) {
			op := &Op{At: at}
			r.classify(op, r.Row(call, nil, model.Write, model.WriteFile))
			paths = append(paths, op.Paths...)
		}
	}
	r.recordedPaths = paths
	return paths
}

// HasLedger reports whether a package keeps records itself.
func (r *Finder) HasLedger(pkg *program.Package) bool {
	return slices.ContainsFunc(r.candidates().All, func(v *program.Value) bool {
		if v.Func().Pkg != pkg || !v.IsCall() {
			return false
		}
		if r.standsForLedger(v) {
			return namesLedger(valueflow.Ref{Value: v})
		}
		return r.declared.GivesCall("ledger", v) || r.Row(v, nil, model.Sync, model.Query, model.Commit) != nil
	})
}
