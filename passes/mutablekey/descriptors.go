package mutablekey

import (
	"maps"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/names"
	"github.com/policylint/policylint/internal/roles/words"
)

// isContent reports whether what is wanted of a descriptor is the file behind it.
func isContent(s *valueflow.Step) bool {
	return s.Passes(func(s *valueflow.Step) bool { return s.Value.Type.In(model.File) })
}

func isFirstArgument(s *valueflow.Step) bool {
	return s.From == nil || s.From.Value.Op != ir.Index || s.From.Value.Args[1].IsZero()
}

// isDescriptorArgument reports whether a step is the first argument of an intercepted call, and the program takes that for a descriptor.
func (t *tracer) isDescriptorArgument(s *valueflow.Step) bool {
	if !isFirstArgument(s) {
		return false
	}
	if singlesOutSocketCall(s.Value) || s.Passes(func(step *valueflow.Step) bool {
		return words.FD.In(names.Of(step)...) || sockets.In(step.Value.Name()) && step.Value.Type.Kind == ir.Int
	}) {
		return true
	}
	return slices.ContainsFunc(t.Calls(model.UseFD), func(call *program.Value) bool {
		fd := valueflow.Ref{Value: call.Operand(call.Symbol.Row(model.UseFD).Subject)}
		return t.Find(valueflow.Query{Ascend: true}, fd, func(step *valueflow.Step) bool {
			return step.Value.Symbol == s.Value.Symbol && step.Value.Func() == s.Value.Func() && isFirstArgument(step)
		}) != nil
	})
}

var sockets = words.Of("sock")

// socketCalls are the calls that take a socket first, by name and by their numbers on amd64.
var socketCalls = map[string]int64{"connect": 42, "sendto": 44, "sendmsg": 46, "bind": 49, "listen": 50}

// singlesOutSocketCall reports whether an instruction runs only for intercepted calls that take a socket first.
func singlesOutSocketCall(v *program.Value) bool {
	return slices.ContainsFunc(v.Block.AllControls(), func(edge program.Edge) bool {
		cond := edge.From.Condition()
		if cond.Op != ir.Binary || edge.True != (cond.Text() == "==") {
			return false
		}
		call := cond.Args[1]
		return call.Op == ir.Const && (socketCalls[call.Text()] != 0 || slices.Contains(slices.Collect(maps.Values(socketCalls)), call.Int()))
	})
}
