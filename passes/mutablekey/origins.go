package mutablekey

import (
	"cmp"
	"slices"

	"github.com/policylint/policylint/internal/analysis/memo"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/rule/check"
)

// An origin is where a mutable name enters the program. Its step leads to the key.
type origin struct {
	*valueflow.Step
	kind      *kind
	isOwn     bool // it is the runtime's own, read while deciding
	isClaimed bool // a request says so of its sender
	isGuess   bool // only a name says what it is
}

// isOwnEnv reports whether the name is a variable of the runtime's own environment.
func (o *origin) isOwnEnv() bool { return o.isOwn && o.kind == keyEnv }

// A tracer finds the mutable names that keys are made of.
type tracer struct {
	*check.Subject
	labels   *valueflow.Labels
	pids     pids
	messages map[*program.Type]bool // see messageTypes
	judging  map[*program.Func]bool // the functions that hold a condition of a verdict
	origins  memo.Map[valueflow.Ref, *origin]
	sources  memo.Map[question, *valueflow.Step]
}

// partsToSource bounds the search from a key back to what it is made of.
const partsToSource = 2500

func newTracer(s *check.Subject) *tracer {
	t := &tracer{Subject: s, pids: findPIDs(s.Graph), messages: messageTypes(s.Entries), judging: map[*program.Func]bool{}}
	for _, c := range s.Conditions() {
		t.judging[c.Value.Func()] = true
	}
	t.labels = s.NewLabels(valueflow.Query{Derive: true, Heap: true, Parts: partsToSource, Admit: t.carries, Visit: t.hasHistory}, t.sourceAt)
	t.labels.Confirm = func(s *valueflow.Step, label valueflow.Label) bool {
		return label&isMutable == 0 || t.originAt(s, label) != nil
	}
	return t
}

// mayBeMutable reports whether a value may be made of a mutable name, in any call stack.
func (t *tracer) mayBeMutable(v *program.Value) bool {
	return v != nil && v.Op != ir.Const && t.has(valueflow.Ref{Value: v}, isMutable|isFirstArgument)
}

// has reports whether one of the labels reaches a value in its call stack.
func (t *tracer) has(ref valueflow.Ref, label valueflow.Label) bool {
	return t.nearest(ref, label) != nil
}

func (t *tracer) nearest(ref valueflow.Ref, label valueflow.Label) *valueflow.Step {
	return t.sources.Get(question{ref, label}, func() *valueflow.Step {
		return t.labels.Find(ref, label, func(*valueflow.Step) bool { return true })
	})
}

// A question asks whether a label reaches a value.
type question struct {
	ref   valueflow.Ref
	label valueflow.Label
}

// originOf returns the nearest mutable name that a key is made of, or nil. One that is known goes before a guess.
func (t *tracer) originOf(key valueflow.Ref) *origin {
	return t.origins.Get(key, func() *origin {
		var known, guess *origin
		t.labels.Slice(key, isMutable|isFirstArgument, func(s *valueflow.Step, label valueflow.Label) bool {
			switch o := t.originAt(s, label); {
			case o == nil, t.isHarmless(o):
			case !o.isGuess:
				known = o
				return false
			case guess == nil:
				guess = o
			}
			return guess == nil || !s.Distant
		})
		return cmp.Or(known, guess)
	})
}

// originAt returns the mutable name that a source brings to the key at the start of its slice, or nil.
func (t *tracer) originAt(s *valueflow.Step, label valueflow.Label) *origin {
	source := t.SourceOf(s)
	isDescriptor := source == model.FD && s.Mark&onlyText == 0
	if path := t.pathRead(s); path.Value != nil && !isDescriptor {
		return t.procOrigin(s, path)
	}
	o := &origin{Step: s, kind: kindOf(label)}
	switch {
	case t.listedInProc(s) != 0:
		return keepIf(o, s.Passes(func(on *valueflow.Step) bool { return isInteger(on.Value) }))
	case source == model.SyscallArgs:
		o.kind = keyFD
		return keepIf(o, label&isFD != 0 || t.isDescriptorArgument(s))
	case source == model.OwnCwd, source == model.OwnEnv:
		o.isOwn = true
		return keepIf(o, t.isWhileDeciding(s))
	case source != "":
		return o
	case t.claimAt(s) != 0:
		o.isClaimed, o.isGuess = true, s.Value.Op == ir.Field
		return keepIf(o, t.isFromTool(s))
	}
	o.isGuess = true
	return o
}

func keepIf(o *origin, keep bool) *origin {
	if !keep {
		return nil
	}
	return o
}

// isHarmless reports whether a name has stopped being one on its way to the key.
func (t *tracer) isHarmless(o *origin) bool {
	switch o.kind {
	case keyPID:
		// A pid that replaces "self" in the path of an intercepted call is part of the subject, and no key.
		if o.Passes(t.spellsProcPath) && t.isJoinedWith(o, isToolMemory) {
			return true
		}
		// A pid with its start time identifies one process, even if the pid is reused.
		if !t.Strict && t.isJoinedWith(o, isStartTime) {
			return true
		}
		return t.isTracee(o.Start().Ref)
	case keyCwd:
		// A directory that completes the relative path of an intercepted call is part of the subject, and no key.
		return t.isJoinedWith(o, isToolMemory)
	}
	return false
}

// isJoinedWith reports whether a name is, on its way to the key, made one value with another that has the label.
func (t *tracer) isJoinedWith(o *origin, label valueflow.Label) bool {
	return o.Passes(func(s *valueflow.Step) bool {
		if s.Via != valueflow.Computed && !s.Within {
			return false
		}
		return t.has(s.From.Ref, label)
	})
}

// isTracee reports whether a pid is one that wait has reported to a ptracer, which holds it until it reaps it.
func (t *tracer) isTracee(pid valueflow.Ref) bool {
	return t.labels.Find(pid, isReaped, t.isContinued) != nil
}

// isContinued reports whether a pid that the call of wait at s reports is given to ptrace.
func (t *tracer) isContinued(s *valueflow.Step) bool {
	isSameWait := func(other *valueflow.Step) bool { return other.Site() == s.Site() }
	return slices.ContainsFunc(t.Calls(model.Continue), func(call *program.Value) bool {
		return slices.ContainsFunc(call.Args, func(arg *program.Value) bool {
			return t.labels.Find(valueflow.Ref{Value: arg}, isReaped, isSameWait) != nil
		})
	})
}
