package mutablekey

import (
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/names"
)

// sourceAt returns the labels that a step may bring in. It judges the step alone; originAt then looks at the way to the key.
func (t *tracer) sourceAt(s *valueflow.Step) valueflow.Label {
	if listed := t.listedInProc(s); listed != 0 {
		return listed
	}
	label := t.labelAt(s)
	if s.Mark&onlyText != 0 {
		label &^= isFD | isFirstArgument | isOwnPID | isReaped
		if t.pathRead(s).Value == nil {
			label &^= isPID
		}
	}
	return label
}

func (t *tracer) labelAt(s *valueflow.Step) valueflow.Label {
	if t.ReadsToolMemory(s) {
		return isToolMemory
	}
	source := t.SourceOf(s)
	if path := t.pathRead(s); path.Value != nil {
		return labelOf[source] | t.inProcFile(path)
	}
	switch {
	case source == model.SyscallArgs && s.Mark&laterArgument == 0:
		return isFirstArgument | guessed(s.Mark)&isFD
	case source == model.SyscallArgs:
		return guessed(s.Mark) & isFD
	case source == model.ByPID && t.Strict:
		return isPID
	case source == model.OwnCwd && s.Mark&kept != 0, source == model.OwnEnv && s.Mark&kept != 0:
		return 0 // configuration
	case source != "":
		return labelOf[source]
	}
	if v := s.Value; v.Op == ir.Field && isInteger(v) && names.IsStartTime(v.Symbol.Base()) {
		return isStartTime
	}
	if label := t.claimAt(s); label != 0 {
		return label
	}
	if t.isOutOfSight(s) {
		return guessed(t.markAfter(s, s.Mark))
	}
	return 0
}

// guessed returns the label of the integer that a step goes on to, by its name.
func guessed(mark uint8) valueflow.Label {
	switch {
	case mark&calledPID != 0:
		return isPID
	case mark&calledFD != 0:
		return isFD
	}
	return 0
}

// isOutOfSight reports whether a step is where an integer is parsed, decoded or handed in by code that is not analysed.
func (t *tracer) isOutOfSight(s *valueflow.Step) bool {
	v := s.Value
	switch {
	case s.IsOutput():
		return s.Write.Derived
	case !isInteger(v):
		return false
	case v.Op == ir.Field:
		return len(t.WritesOf(v.Symbol)) == 0
	case v.Op == ir.Binary && v.Text() == "<<":
		shifted := v.Args[0].Plain() // uint32(b[1])<<8 decodes by hand
		return shifted.Op == ir.Load && shifted.Args[0].Op == ir.Index
	case v.Op == ir.Param:
		return s.Frame == nil && t.hasUnseenCallers(v.Func())
	}
	call := s.Site()
	return call.IsOpaque() && !passesOn(call)
}

func (t *tracer) hasUnseenCallers(fn *program.Func) bool {
	return len(fn.Callers) == 0 || t.isImportable(fn)
}

// passesOn reports whether a library call yields a value that the program gave it.
func passesOn(call *program.Value) bool {
	if call.Symbol == nil {
		return false
	}
	for _, row := range call.Symbol.Rows {
		if len(row.Same) > 0 {
			return true
		}
	}
	return call.Symbol.Path == "builtin"
}

// hasHistory reports whether a key is also made of what the value at a step comes from.
// What the kernel says of a pid, or reads from a path, is not that pid or path.
func (t *tracer) hasHistory(s *valueflow.Step) bool {
	if t.Row(s.Site(), s.Frame, model.ReadFile, model.Open, model.ListFolder, model.Input) != nil || t.ReadsToolMemory(s) {
		return false
	}
	source := t.SourceOf(s)
	if source == model.FD {
		return s.Mark&onlyText != 0
	}
	return source == ""
}

// pathRead returns the path of the file that a step opens or reads. It has no Value if there is none.
func (t *tracer) pathRead(s *valueflow.Step) valueflow.Ref {
	row := t.Row(s.Site(), s.Frame, model.ReadFile, model.Open)
	if row == nil {
		return valueflow.Ref{}
	}
	return s.With(s.Site().Operand(row.Subject))
}
