package mutablekey

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
)

// directKey returns the text that steers a decision with no lookup or comparison: it is
// parsed as a flag, is split into the rules, or names the file that they are read from.
func (x *search) directKey(s *valueflow.Step, u use) *key {
	at, value := s, s.Ref
	isObject := func(arg *program.Value) bool { return isHandle(arg.Type) }
	isFlag := s.Value.Type.Kind == ir.Bool && !slices.ContainsFunc(s.Site().Args, isObject)
	switch path := x.pathRead(s); {
	case s.Distant, !s.Site().IsOpaque():
		return nil
	case isFlag:
		at = branchOn(s)
	case s.Mark != rules:
		return nil
	case path.Value != nil && x.inProcFile(path) == 0:
		value = path
	case x.sourceAt(&valueflow.Step{Ref: s.Ref, Write: s.Write})&isText != 0:
		at = s.Start()
	default:
		return nil
	}
	o := x.originOf(value)
	switch {
	case o == nil, o.Distant, !x.servesRequest(s):
		return nil
	case o.isOwn && s.Passes(isConfigured):
		return nil
	case isFlag && !presenceSteers(s, u, o):
		return nil
	case value != s.Ref:
		if slices.ContainsFunc(x.Texts(value), procPath.MatchString) {
			return nil
		}
	case o.isGuess, o.kind.label&isText == 0:
		return nil
	}
	return &key{at: at, value: value.Value, origin: o}
}

// isConfigured reports whether a step is put into settings, which are read later.
func isConfigured(s *valueflow.Step) bool { return s.IsOutput() || s.IsFieldStore() }

// branchOn returns the nearest condition that the value at s becomes.
func branchOn(s *valueflow.Step) *valueflow.Step {
	for s.From != nil && s.Via != valueflow.Decides {
		s = s.From
	}
	return s
}
