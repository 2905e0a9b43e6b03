package mutablekey

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/live"
	"github.com/policylint/policylint/internal/roles/words"
)

// named returns the origin of a value that comes from a request, or from out of sight, and is called by a mutable name.
func (t *tracer) named(s *valueflow.Step) *origin {
	v := s.Value
	if row := t.Row(s.Site(), s.Frame, model.Input); row != nil && !t.isKeptFromSetUp(s) {
		return claim(s, s.Site().Operand(row.Key).Text(), nil)
	}
	if last := s.Path.LastField(); s.IsOutput() && last != nil && last.Head.Owner != nil && s.Write.Row.Effect == model.Decode {
		return t.decodedClaim(s, last.Head)
	}
	switch fn := v.Func(); {
	case v.IsOwnField() && len(t.WritesOf(v.Symbol)) == 0:
		if !t.isRequestText(s) {
			return guessNumber(s, v.Symbol.Base())
		}
		if o := claim(s, v.Symbol.Base(), v.Symbol.Type); o != nil {
			o.isGuess = true
			return o
		}
	case v.Op == ir.Param && s.Frame == nil && s.Path == nil && (fn.IsExported() || len(fn.Callers) == 0):
		return guessNumber(s, v.Name())
	}
	return nil
}

// decodedClaim returns the claim in a field that a step decodes from a tool's request.
func (t *tracer) decodedClaim(s *valueflow.Step, field *program.Symbol) *origin {
	o := claim(s, field.Base()+" "+field.Tag, field.Type)
	if o == nil || !asksForEgress(s.Path) || !t.IsLive(s.Value) && !s.Value.Func().IsExported() {
		return nil
	}
	if t.isFile(s.With(s.Write.Value)) || t.isKeptFromSetUp(s) {
		return nil
	}
	return o
}

// isRequestText reports whether a step reads a field of a request for egress, other than a number.
func (t *tracer) isRequestText(s *valueflow.Step) bool {
	field := s.Value.Symbol
	return (requests.Ends(field.Qualifier()) || t.messages[field.Owner]) && s.Value.Type.Deref().Kind != ir.Int &&
		asksForEgress(t.Prepend(field, nil)) && !t.isKeptFromSetUp(s)
}

// guessNumber returns the origin of an integer that is called a pid or a descriptor.
func guessNumber(s *valueflow.Step, name string) *origin {
	for _, k := range kinds {
		if k.isNumber && s.Value.Type.Deref().Kind == ir.Int && k.names.Ends(name) {
			return &origin{Step: s, kind: k, isGuess: true}
		}
	}
	return nil
}

// claim returns the origin of a part of a request that has a mutable name. Its type t is nil if it is not declared.
func claim(s *valueflow.Step, name string, t *program.Type) *origin {
	isList := t != nil && t.IsCollection()
	for _, k := range kinds {
		// A string called env is as often the name of a stage as a variable.
		isStage := k == keyEnv && t != nil && !isList
		if k.isCalled(name, isList) && !isStage && !(k.isNumber && isList) {
			return &origin{Step: s, kind: k, isClaimed: true}
		}
	}
	return nil
}

// requests name the types of what a tool sends.
var requests = words.Of("request req message msg hello handshake claim query arg param input call")

// messageTypes returns the types that a library fills for a handler, as RPC servers do.
func messageTypes(entries []*live.Entry) map[*program.Type]bool {
	types := map[*program.Type]bool{}
	for _, e := range entries {
		if e.IsForImporters() || e.Loop != nil || e.Kind == live.Stored {
			continue
		}
		for _, p := range e.Func.Params {
			if !p.IsReceiver() {
				types[p.Type.Deref()] = true
			}
		}
	}
	return types
}

// asksForEgress reports whether the message that holds a field also names a destination.
// In a request to run a command, the arguments and the directory are what is judged, and no key.
func asksForEgress(path *valueflow.Path) bool {
	var names func(t *program.Type, depth int) bool
	names = func(t *program.Type, depth int) bool {
		return t != nil && slices.ContainsFunc(t.Deref().Fields, func(field *program.Symbol) bool {
			return words.Destination.In(field.Base()) || words.Syscall.In(field.Base()) || depth > 0 && names(field.Type, depth-1)
		})
	}
	return slices.ContainsFunc(path.Fields(), func(field *program.Symbol) bool { return names(field.Owner, 1) })
}

func (t *tracer) isFile(data valueflow.Ref) bool {
	isFile, known := t.files[data.Value]
	if !known {
		isData := func(s *valueflow.Step) bool { return s.Path.LastField() == nil && !s.Value.Type.IsError() }
		readsFile := func(s *valueflow.Step) bool { return t.Row(s.Site(), nil, model.ReadFile, model.Open) != nil }
		isFile = t.Find(valueflow.Query{Derive: true, Ascend: true, Visit: isData}, valueflow.Ref{Value: data.Value}, readsFile) != nil
		t.files[data.Value] = isFile
	}
	return isFile
}

// isKeptFromSetUp reports whether a value is stored on its way by code that decides nothing, such as the start of a sandbox.
func (t *tracer) isKeptFromSetUp(s *valueflow.Step) bool {
	fn := valueflow.Outermost(s.Ref).Func()
	return slices.ContainsFunc(fn.Values, t.StartsTool) && !t.LeadsToDecision(fn)
}
