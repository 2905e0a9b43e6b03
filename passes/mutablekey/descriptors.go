package mutablekey

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/names"
)

// isDescriptorArgument reports whether the program takes the first argument of an intercepted call, read at s, for a descriptor.
func (t *tracer) isDescriptorArgument(s *valueflow.Step) bool {
	return s.Passes(func(on *valueflow.Step) bool {
		if names.Number(on.Value.Name()) == model.FD {
			return true
		}
		return !on.Distant && t.isForSocketCalls(on.Ref)
	}) || t.isUsedAsDescriptor(s.Value)
}

// isUsedAsDescriptor reports whether the function that reads the arguments also gives the first to a call that takes a descriptor.
func (t *tracer) isUsedAsDescriptor(args *program.Value) bool {
	isSameRead := func(s *valueflow.Step) bool { return s.Value.Func() == args.Func() }
	return slices.ContainsFunc(t.Calls(model.UseFD), func(call *program.Value) bool {
		fd := valueflow.Ref{Value: call.Operand(call.Symbol.Row(model.UseFD).Subject)}
		return t.labels.Find(fd, isFirstArgument, isSameRead) != nil
	})
}

// The calls that take a socket first.
var (
	socketCalls       = []string{"connect", "sendto", "sendmsg", "bind", "listen"}
	socketCallNumbers = []string{"SYS_CONNECT", "SYS_SENDTO", "SYS_SENDMSG", "SYS_BIND", "SYS_LISTEN"}
)

// isForSocketCalls reports whether an instruction runs only for intercepted calls that take a socket first.
func (t *tracer) isForSocketCalls(ref valueflow.Ref) bool {
	return slices.ContainsFunc(valueflow.Stack(ref), func(at valueflow.Ref) bool {
		return slices.ContainsFunc(at.Value.Block.AllControls(), t.singlesOutSocketCall)
	})
}

func (t *tracer) singlesOutSocketCall(edge program.Edge) bool {
	cond := edge.From.Condition()
	if cond.Op != ir.Binary || edge.True != (cond.Text() == "==") {
		return false
	}
	call := cond.Args[1]
	if call.Op != ir.Const {
		return false
	}
	return slices.Contains(socketCalls, call.Text()) || slices.Contains(t.SystemConstants(socketCallNumbers...), call.Int())
}
