package roles

import (
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/live"
)

func (r *Roles) classifyOp(op *LedgerOp, row *model.Row) {
	v := op.At.Value
	subject := op.At.With(v.Operand(row.Subject))
	switch row.Effect {
	case model.Record:
		op.Kind = Stores
		if slices.ContainsFunc(r.Origins(op.At.Arg(0)), isMadeByTransaction) {
			op.Kind = Stages
		}
	case model.Query:
		if slices.ContainsFunc(r.Texts(subject), changesDatabase.MatchString) {
			op.Kind, op.IsNamed = Stores, true
		}
	case model.Remote:
		if op.IsNamed {
			op.Kind = Stores
		}
	case model.Stage:
		op.Kind, op.IsNamed = Stages, true
	case model.Commit:
		op.Kind = Commits
	case model.Flush:
		op.Kind = Flushes
	case model.Sync:
		if op.Kind = Syncs; subject.Value != nil {
			op.file, op.Paths = r.NearOrigins(subject), r.Texts(subject)
		}
	case model.WriteFile:
		if op.Paths = r.Texts(subject); !slices.ContainsFunc(op.Paths, isKernelPath) {
			op.Kind = WritesFile
		}
		if v.Symbol.Row(model.Sync) != nil {
			op.Kind = Stores
		}
	case model.Write:
		r.classifyWrite(op, subject)
	}
}

func isMadeByTransaction(origin *valueflow.Step) bool {
	site := origin.Site()
	return site.Mode&ir.Receiver != 0 && site.Args[0].Type.In(model.Transaction)
}

func isKernelPath(path string) bool {
	return strings.HasPrefix(path, "/sys/") || strings.HasPrefix(path, "/proc/") || strings.HasPrefix(path, "/dev/") || strings.HasSuffix(path, "cgroup.freeze")
}

// oDSync is O_DSYNC, which O_SYNC contains.
const oDSync = 0x1000

// classifyWrite follows a writer to the file behind it.
func (r *Roles) classifyWrite(op *LedgerOp, writer valueflow.Ref) {
	op.file = r.NearOrigins(writer)
	for _, origin := range op.file {
		site := origin.Site()
		buffered := origin.Passes(func(s *valueflow.Step) bool { return r.Row(s.Site(), nil, model.Buffer) != nil })
		synced := false
		switch row := r.Row(site, origin.Frame, model.Open, model.Create); {
		case row != nil:
			synced = r.MayHaveBits(r.Flags(origin.Ref, row), oDSync)
			if op.Paths = r.Texts(origin.With(site.Operand(row.Subject))); slices.ContainsFunc(op.Paths, isKernelPath) {
				return
			}
		case site.Op == ir.Param && origin.Passes(func(s *valueflow.Step) bool { return s.Value.Type.In(model.File) }):
			// An importer may open the file with O_SYNC, unless it has no way to set it, or the program shows otherwise by syncing.
			last := origin.Path.LastField()
			canBeSet := last == nil || token.IsExported(last.Head.Base()) || len(r.WritesOf(last.Head)) > 0
			synced = op.Kind == 0 && canBeSet && r.Count(model.Sync) == 0
		case site.Op == ir.Param && op.IsNamed && op.Kind == 0 && origin.Passes(isWriterField):
			synced = true
		default:
			continue
		}
		switch {
		case buffered && synced:
			op.Kind = BuffersSynced
		case buffered:
			op.Kind = Buffers
		case synced:
			op.Kind = Stores
		default:
			op.Kind = WritesFile
		}
		if site.Op != ir.Param {
			return
		}
	}
}

func isWriterField(s *valueflow.Step) bool {
	return s.Value.Op == ir.Field && s.Value.Type.Is("io", "Writer")
}

// Syncs reports whether a Syncs operation covers what a write has written.
func (r *Roles) Syncs(sync, write *LedgerOp) bool {
	isKnown := func(o *valueflow.Step) bool { return o.Site().IsCall() }
	switch {
	case !slices.ContainsFunc(sync.file, isKnown) || r.Overlap(sync.file, write.file):
		return true
	case len(write.file) == 0:
		return slices.ContainsFunc(write.Paths, func(path string) bool { return slices.Contains(sync.Paths, path) })
	}
	return !slices.ContainsFunc(write.file, isKnown)
}

// isDrainedToLedger reports whether the function that receives from a channel goes on to store what it gets.
func (r *Roles) isDrainedToLedger(send *valueflow.Write) bool {
	return r.drained.Get(send, func() bool { return r.findDrain(send) })
}

func (r *Roles) findDrain(send *valueflow.Write) bool {
	message := send.Value.Type
	if message.IsError() || message.Kind == ir.Bool || message.Kind == ir.Struct && len(message.Fields) == 0 {
		return false
	}
	return slices.ContainsFunc(r.Entries, func(e *live.Entry) bool {
		if e.Loop == nil || e.Func.Pkg != send.At.Func().Pkg {
			return false
		}
		receives := slices.ContainsFunc(e.Func.Values, func(v *program.Value) bool {
			return v.IsReceive() && (v.Args[0].Type.Elem == message || v.Args[0].Type.Elem.Kind == ir.TypeParam)
		})
		if !receives {
			return false
		}
		stores, installs := false, false
		r.Descend(e, func(f *program.Frame) bool { return r.KeepsRecords(f.Callee) }, func(ref valueflow.Ref) {
			v := ref.Value
			stores = stores || v.IsCall() && r.storesRecord(ref)
			installs = installs || v.IsCall() && r.Row(v, nil, kernelEffects...) != nil
		})
		return stores && !installs
	})
}

var changesDatabase = regexp.MustCompile(`(?i)^\s*(insert|update|replace|upsert|merge|with|call|delete|‹)`)

func (r *Roles) storesRecord(call valueflow.Ref) bool {
	v := call.Value
	return r.standsForLedger(v) || r.Row(v, nil, model.Sync, model.Query, model.Record, model.Commit, model.WriteFile) != nil ||
		r.Row(v, nil, model.Write) != nil && r.ledgerOpAt(call) != nil
}
