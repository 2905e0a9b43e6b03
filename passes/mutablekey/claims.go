package mutablekey

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/live"
	"github.com/policylint/policylint/internal/roles/names"
)

// claimAt returns the label of the part of a request that a step reads, if that has a mutable name.
func (t *tracer) claimAt(s *valueflow.Step) valueflow.Label {
	if row := t.Row(s.Site(), s.Frame, model.Input); row != nil {
		return labelOf[names.Claim(s.Site().Operand(row.Key).Text(), false)]
	}
	if s.IsOutput() {
		last := s.Path.LastField()
		if s.Write.Row.Effect != model.Decode || last == nil {
			return 0
		}
		return claimIn(last.Head, s.Path.Fields())
	}
	if v := s.Value; v.IsOwnField() && !isInteger(v) && t.isFilledByPeer(v.Symbol) {
		return claimIn(v.Symbol, []*program.Symbol{v.Symbol})
	}
	return 0
}

// isFilledByPeer reports whether a field belongs to a message, and the program never sets it.
func (t *tracer) isFilledByPeer(field *program.Symbol) bool {
	if len(t.WritesOf(field)) > 0 {
		return false
	}
	return t.messages[field.Owner] || names.IsMessage(field.Qualifier())
}

// claimIn returns the label of a field that is reached through the fields of path.
// The request must also name a destination or a system call. In a request to run a command, the arguments and the directory are the subject, and no key.
func claimIn(field *program.Symbol, path []*program.Symbol) valueflow.Label {
	if field.Owner == nil {
		return 0
	}
	isList := field.Type.IsCollection()
	label := labelOf[names.Claim(field.Base()+" "+field.Tag, isList)]
	if isList {
		label &^= isNumber
	} else {
		label &^= isEnv // a string called env is as often the name of a stage
	}
	if label == 0 || !slices.ContainsFunc(path, liesBesideSubject) {
		return 0
	}
	return label
}

// liesBesideSubject reports whether the struct of a field, or one directly in that, names a destination or a system call.
func liesBesideSubject(field *program.Symbol) bool {
	if field.Owner == nil {
		return false
	}
	isSubject := func(f *program.Symbol) bool { return names.IsAskedFor(f.Base()) }
	return slices.ContainsFunc(field.Owner.Fields, func(f *program.Symbol) bool {
		return isSubject(f) || slices.ContainsFunc(f.Type.Deref().Fields, isSubject)
	})
}

// isFromTool reports whether the request that a step reads is a running tool's, and not a file or an order to start a tool.
func (t *tracer) isFromTool(s *valueflow.Step) bool {
	fn := valueflow.Outermost(s.Ref).Func()
	if slices.ContainsFunc(fn.Values, t.StartsTool) && !t.LeadsToDecision(fn) {
		return false
	}
	if !s.IsOutput() {
		return true
	}
	isAPI := s.Value.Func().IsExported() && t.LeadsToDecision(fn)
	if !t.IsLive(s.Value) && !isAPI {
		return false
	}
	return !t.isFile(s.With(s.Write.Value))
}

func (t *tracer) isFile(data valueflow.Ref) bool {
	isData := func(s *valueflow.Step) bool { return s.Path.LastField() == nil && !s.Value.Type.IsError() }
	readsFile := func(s *valueflow.Step) bool { return t.pathRead(s).Value != nil }
	return t.Find(valueflow.Query{Derive: true, Ascend: true, Visit: isData}, data, readsFile) != nil
}

// messageTypes returns the types that a library fills for a handler, as RPC servers do.
func messageTypes(entries []*live.Entry) map[*program.Type]bool {
	types := map[*program.Type]bool{}
	for _, e := range entries {
		if e.IsForImporters() || e.Loop != nil || e.Kind == live.Stored {
			continue
		}
		for _, p := range e.Func.Params {
			if !p.IsReceiver() && p.Type.Deref().Kind == ir.Struct {
				types[p.Type.Deref()] = true
			}
		}
	}
	return types
}
