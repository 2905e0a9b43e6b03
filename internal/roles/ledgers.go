package roles

import (
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/flow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/program"
	"github.com/policylint/policylint/internal/words"
)

// A LedgerOp is a step towards keeping a record.
type LedgerOp struct {
	At      flow.Ref
	Kind    OpKind
	Content *Content // of what it writes; nil for Flushes, Syncs and Commits
	IsNamed bool     // names on the way say that it keeps a record
	Paths   []string // of the file, if it writes one

	file []*flow.Step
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

func (r *Roles) ledgerCandidates() *sites {
	if r.ledgerSites != nil {
		return r.ledgerSites
	}
	// Most writes go to a terminal, a connection or a buffer, whoever calls them.
	found := slices.DeleteFunc(r.Calls(ledgerEffects...), func(call *program.Value) bool {
		row := r.Row(call, nil, model.Write)
		return row != nil && !r.mayBeFile(call.Operand(row.Subject))
	})
	for v := range r.Values() {
		if r.declared.givesCall("ledger", v) || r.standsForLedger(v) || (v.Op == ir.Send || v.Op == ir.Select) && len(r.WritesBy(v)) > 0 || r.remembers(v) {
			found = append(found, v)
		}
	}
	r.ledgerSites = newSites(found)
	return r.ledgerSites
}

func (r *Roles) mayBeFile(writer *program.Value) bool {
	if t := writer.Plain().Type; t.Is("net/http", "ResponseWriter") || t.Is("net", "Conn") || t.Is("strings", "Builder") || t.Is("bytes", "Buffer") {
		return false
	}
	op := &LedgerOp{IsNamed: true}
	r.classifyWrite(op, flow.Ref{Value: writer})
	return op.Kind != 0
}

// KeepsRecords reports whether fn may run a ledger operation.
func (r *Roles) KeepsRecords(fn *program.Func) bool { return r.ledgerCandidates().reaching[fn] }

// standsForLedger reports whether a call out of sight is handed data and can do little with it but keep it.
func (r *Roles) standsForLedger(call *program.Value) bool {
	if call.Op == ir.Call || !call.IsOpaque() || len(call.Arguments()) == 0 || r.declared.withdraws("ledger", call.Symbol) {
		return false
	}
	holder, name := call.Args[0], CalledName(call)
	if holder.Type.IsLibrary() || call.Op == ir.Invoke && call.Symbol.Pkg == nil || IsExtensionPoint(holder.Type) {
		return false
	}
	results := call.ResultTypes()
	owner := []string{holder.Type.Name(), holder.String()}
	switch named := words.Ledger.In(append(owner, name)...) && words.Recording.In(name) || words.Ledger.Starts(name) && !words.Escalating.Starts(name); {
	case named:
		return true
	case words.NotRecording.Starts(name) || words.NotRecording.Ends(owner[0]) && !words.Recording.In(name):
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
	if last == nil || r.Policy.Cell(last.Head) != nil || r.declared.withdraws("ledger", last.Head) || words.NotRules.In(last.Head.Base()) && !words.Ledger.In(last.Head.Qualifier()) {
		return false
	}
	return words.Ledger.In(last.Head.Name) || words.Recording.Starts(v.Func().Name()) && len(v.Func().Results) == 1 && v.Func().Results[0].IsError() &&
		slices.ContainsFunc(v.Func().Callers, func(call *program.Value) bool { return call.Op == ir.Invoke })
}

func (r *Roles) findLedgerOps(e *Episode) {
	l := r.ledgerCandidates()
	installing := map[*program.Func]bool{}
	for _, in := range e.Installs {
		for _, ref := range Stack(in.At) {
			installing[ref.Value.Func()] = true
		}
	}
	r.Descend(e.Entry, func(f *program.Frame) bool {
		fn := f.Callee
		return l.reaching[fn] && isNear(f, installing) && !isLogging(fn) && !r.declared.gives("ledger", fn.Symbol) && !r.declared.withdraws("ledger", fn.Symbol)
	}, func(at flow.Ref) {
		if l.candidates[at.Value] {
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
	logging   = words.Set{"log": true, "logger": true, "logging": true}
	logLevels = words.Set{"debug": true, "debugf": true, "info": true, "infof": true, "warn": true, "warnf": true, "warning": true, "error": true, "errorf": true, "log": true, "logf": true, "printf": true}
)

// ledgerDepth is how many functions, mere wrappers aside, may lie between the way to an install and its record.
const ledgerDepth = 4

func isNear(f *program.Frame, installing map[*program.Func]bool) bool {
	depth := 0
	for ; f != nil && !installing[f.Callee] && depth <= ledgerDepth; f = f.Caller {
		if len(f.Callee.Blocks) > 3 {
			depth++
		}
	}
	return depth <= ledgerDepth
}

var changesDatabase = regexp.MustCompile(`(?i)^\s*(insert|update|replace|upsert|merge|with|call|delete|‹)`)

func (r *Roles) ledgerOpAt(at flow.Ref) *LedgerOp {
	v := at.Value
	op := &LedgerOp{At: at, IsNamed: namesLedger(at)}
	var data []*program.Value
	switch row := r.Row(v, at.Frame, ledgerEffects...); {
	case r.declared.givesCall("ledger", v) || r.standsForLedger(v):
		op.Kind, op.IsNamed, data = Stores, op.IsNamed || words.Recording.In(CalledName(v)) || r.declared.givesCall("ledger", v), v.Arguments()
	case v.Op == ir.Send || v.Op == ir.Select:
		for _, w := range r.WritesBy(v) {
			if op.IsNamed && !w.Value.Type.IsError() && w.Value.Type.Kind != ir.Bool && words.Recording.In(v.Func().Name()) || r.isDrainedToLedger(w) {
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
		var refs []flow.Ref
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

func namesLedger(at flow.Ref) bool {
	return slices.ContainsFunc(Stack(at), func(ref flow.Ref) bool {
		v := ref.Value
		if !v.IsCall() {
			return len(v.Args) > 0 && words.Ledger.In(v.Args[0].String())
		}
		name := v.CalleeName()
		if v.IsOpaque() && len(v.Args) > 0 {
			name += " " + v.Args[0].String()
		}
		return words.Ledger.In(name) || !v.IsOpaque() && saving.Starts(CalledName(v))
	})
}

var saving = words.Set{"save": true, "store": true, "commit": true, "append": true, "insert": true}

func (r *Roles) classifyOp(op *LedgerOp, row *model.Row) {
	v := op.At.Value
	subject := op.At.With(v.Operand(row.Subject))
	switch row.Effect {
	case model.Record:
		op.Kind = Stores
		if slices.ContainsFunc(r.Origins(op.At.Arg(0)), func(o *flow.Step) bool { return o.Site().Symbol != nil && o.Site().Symbol.Qualifier() == "Tx" }) {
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

func isKernelPath(path string) bool {
	return strings.HasPrefix(path, "/sys/") || strings.HasPrefix(path, "/proc/") || strings.HasPrefix(path, "/dev/") || strings.HasSuffix(path, "cgroup.freeze")
}

// oDSync is O_DSYNC, which O_SYNC contains.
const oDSync = 0x1000

// classifyWrite follows a writer to the file behind it.
func (r *Roles) classifyWrite(op *LedgerOp, writer flow.Ref) {
	op.file = r.NearOrigins(writer)
	for _, origin := range op.file {
		site := origin.Site()
		buffered := origin.Passes(func(s *flow.Step) bool { return r.Row(s.Site(), nil, model.Buffer) != nil })
		synced := false
		switch row := r.Row(site, origin.Frame, model.Open, model.Create); {
		case row != nil:
			synced = r.MayHaveBits(origin.With(site.Operand(row.Flags)), oDSync)
			if op.Paths = r.Texts(origin.With(site.Operand(row.Subject))); slices.ContainsFunc(op.Paths, isKernelPath) {
				return
			}
		case site.Op == ir.Param && origin.Passes(func(s *flow.Step) bool { return s.Value.Type.Is("os", "File") }):
			// An importer may open the file with O_SYNC, unless it has no way to set it, or the program shows otherwise by syncing.
			last := origin.Path.LastField()
			canBeSet := last == nil || token.IsExported(last.Head.Base()) || len(r.WritesOf(last.Head)) > 0
			synced = op.Kind == 0 && canBeSet && len(r.Calls(model.Sync)) == 0
		case site.Op == ir.Param && op.IsNamed && op.Kind == 0 && origin.Passes(func(s *flow.Step) bool { return s.Value.Op == ir.Field && s.Value.Type.Deref().Is("io", "Writer") }):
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

// Syncs reports whether a Syncs operation covers what a write has written.
func (r *Roles) Syncs(sync, write *LedgerOp) bool {
	isKnown := func(o *flow.Step) bool { return o.Site().IsCall() }
	switch {
	case !slices.ContainsFunc(sync.file, isKnown) || r.Overlap(sync.file, write.file):
		return true
	case len(write.file) == 0:
		return slices.ContainsFunc(write.Paths, func(path string) bool { return slices.Contains(sync.Paths, path) })
	}
	return !slices.ContainsFunc(write.file, isKnown)
}

// isDrainedToLedger reports whether the function that receives from a channel goes on to store what it gets.
func (r *Roles) isDrainedToLedger(send *flow.Write) bool {
	return remember(r.drained, send, func() bool { return r.findDrain(send) })
}

func (r *Roles) findDrain(send *flow.Write) bool {
	message := send.Value.Type
	if message.IsError() || message.Kind == ir.Bool || message.Kind == ir.Struct && len(message.Fields) == 0 {
		return false
	}
	return slices.ContainsFunc(r.Entries, func(e *Entry) bool {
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
		r.Descend(e, func(f *program.Frame) bool { return r.KeepsRecords(f.Callee) }, func(ref flow.Ref) {
			v := ref.Value
			stores = stores || v.IsCall() && (r.standsForLedger(v) || r.Row(v, nil, model.Sync, model.Query, model.Record, model.Commit, model.WriteFile) != nil ||
				r.Row(v, nil, model.Write) != nil && r.ledgerOpAt(ref) != nil)
			installs = installs || v.IsCall() && r.Row(v, nil, kernelEffects...) != nil
		})
		return stores && !installs
	})
}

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
