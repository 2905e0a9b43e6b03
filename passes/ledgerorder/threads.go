package ledgerorder

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/typestate"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/rule/check"
)

// thread is the state of a path.
type thread struct {
	pinned    bool
	installed bool
	covered   bool // the goroutine has stayed on the filtered thread
}

// threadEvents returns the instructions that lock or unlock a thread, or start a tool.
func threadEvents(s *check.Subject) *program.Sites {
	events := s.Calls(model.Pin, model.Unpin, model.Start, model.Spawn, model.Exec, model.Guest)
	for _, b := range s.Boundaries {
		events = append(events, b.At)
	}
	return program.NewSites(events...)
}

// checkPinned proves, from the start of each goroutine that installs the filter, the order lock, install, start.
func checkPinned(s *check.Subject, install *program.Value, events *program.Sites) {
	installs := program.NewSites(install)
	enters := func(fn *program.Func) bool { return events.ReachedBy(fn) || installs.ReachedBy(fn) }
	for _, root := range goroutineRoots(install.Func()) {
		var stack *program.Frame
		var escape *program.Value
		reached, unpinned, started := false, false, false
		x := &typestate.Explorer[thread]{Graph: s.Graph, Enters: enters, Step: func(ref valueflow.Ref, at thread) []typestate.Outcome[thread] {
			v := ref.Value
			switch {
			case v.IsCall() && v.IsConcurrent():
				if at.installed && escape == nil && s.StartsTool(v) {
					escape = v
				}
			case v == install && s.Row(v, ref.Frame, model.RestrictThread) != nil:
				reached, stack, unpinned = true, ref.Frame, unpinned || !at.pinned
				return outcomes(ref, thread{at.pinned, true, at.pinned}, at)
			case s.Row(v, nil, model.Pin) != nil:
				at.pinned = true
			case s.Row(v, nil, model.Unpin) != nil:
				at.pinned, at.covered = false, false
			case !at.installed:
				return nil
			case events.Has(v), v == install:
				startsProcess := s.Row(v, nil, model.Start, model.Spawn, model.Exec) != nil
				if at.covered && startsProcess {
					started, at.installed = true, false
				} else if escape == nil {
					escape = v
				}
			default:
				return nil
			}
			return typestate.Stay(at)
		}}
		ends := x.Run(root, thread{pinned: startsPinned(s, root)})

		if !reached {
			continue
		}
		// An importer may yet lock the thread before an exported function, and start the tool after it.
		escapes := unpinned || !started
		if isForImporters(s, root) {
			isUncovered := func(o typestate.Outcome[thread]) bool { return o.State.installed && !o.State.covered }
			escapes = !unpinned && slices.ContainsFunc(ends, isUncovered)
		}
		if escapes || escape != nil {
			reportPartial(s, install, traceEscape(root, stack, install, escape), "%s filters only the calling thread, and the tool can run on another",
				"Call runtime.LockOSThread first, and exec or start the tool from this same goroutine. Or cover all threads: for seccomp with SECCOMP_FILTER_FLAG_TSYNC, for Landlock with go-landlock or, from ABI 8, LANDLOCK_RESTRICT_SELF_TSYNC.")
			return
		}
	}
}

// isForImporters reports whether the callers of root may lie outside the program.
func isForImporters(s *check.Subject, root *program.Func) bool {
	switch {
	case s.IsEntry(root):
		return false
	case root.IsExported():
		return true
	case root.IsStart(), root.Pkg.Name == "main":
		return false
	}
	return len(root.Callers) == 0 && root.Parent == nil
}

// goroutineRoots returns the outermost functions that run fn on their own goroutine.
func goroutineRoots(fn *program.Func) (roots []*program.Func) {
	seen := map[*program.Func]bool{fn: true}
	for queue := []*program.Func{fn}; len(queue) > 0; queue = queue[1:] {
		isRoot := len(queue[0].Callers) == 0
		for _, call := range queue[0].Callers {
			if call.IsConcurrent() || len(call.Targets()) == 0 {
				isRoot = true
			} else if !seen[call.Func()] {
				seen[call.Func()] = true
				queue = append(queue, call.Func())
			}
		}
		if isRoot && queue[0].Pos().Line != 0 {
			roots = append(roots, queue[0])
		}
	}
	return roots
}

// startsPinned reports whether root runs on the main goroutine, and an initializer has locked that to its thread.
func startsPinned(s *check.Subject, root *program.Func) bool {
	if s.IsEntry(root) && root.Pkg.Name != "main" {
		return false
	}
	if slices.ContainsFunc(root.Callers, (*program.Value).IsConcurrent) {
		return false
	}
	if root.Symbol.Name == "init" {
		return true
	}
	return slices.ContainsFunc(s.Calls(model.Pin), func(pin *program.Value) bool { return pin.Func().IsInitializer() })
}

func traceEscape(root *program.Func, stack *program.Frame, install, escape *program.Value) (t check.Trace) {
	t.At(root.Pos(), "%s can move between threads", root)
	t.Calls(stack.Calls())
	t.Add(install, "the filter goes on whichever thread runs this")
	if escape != nil {
		t.Add(escape, "the tool starts here, perhaps on another thread")
	}
	return t
}
