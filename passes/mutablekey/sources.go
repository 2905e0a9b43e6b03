package mutablekey

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/flow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/program"
	"github.com/policylint/policylint/internal/roles"
	"github.com/policylint/policylint/internal/words"
)

// originAt returns the mutable name that a step brings in, and whether the key's history ends there.
func (t *tracer) originAt(s *flow.Step) (o *origin, stop bool) {
	source := t.SourceOf(s)
	if source == model.FD && t.Row(s.Site(), s.Frame, model.Open) == nil || source == model.FD && !isContent(s) {
		return t.descriptor(s), !isContent(s)
	}
	if row := t.Row(s.Site(), s.Frame, model.ReadFile, model.Open); row != nil {
		return t.procFile(s, s.With(s.Site().Operand(row.Subject))), true
	}
	for _, k := range kinds {
		switch {
		case source == k.source:
			return &origin{Step: s, kind: k}, true
		case source != "" && source == k.own && t.isWhileDeciding(s) && k != keyName:
			return &origin{Step: s, kind: k, isOwn: true}, true
		}
	}
	switch {
	case source == model.ByPID && t.Strict:
		return &origin{Step: s, kind: keyPID}, true
	case source == model.SyscallArgs && t.isDescriptorArgument(s):
		return &origin{Step: s, kind: keyFD}, true
	case source != "":
		return nil, true
	}
	return t.named(s), t.Row(s.Site(), s.Frame, model.Input) != nil
}

// isContent reports whether what is wanted of a descriptor is the file behind it.
func isContent(s *flow.Step) bool {
	return s.Passes(func(s *flow.Step) bool { return s.Value.Type.In(model.File) })
}

func (t *tracer) descriptor(s *flow.Step) *origin {
	if isContent(s) {
		return nil
	}
	return &origin{Step: s, kind: keyFD}
}

var procPath = regexp.MustCompile(`^/proc/(self|thread-self|[^/]*‹[^/]*)/(?:task/[^/]*/)?([a-z]+)`)

// procFile returns the name that a file under /proc gives away.
func (t *tracer) procFile(s *flow.Step, path flow.Ref) *origin {
	if !t.mentionsProc(s) {
		return nil
	}
	for _, text := range t.Texts(path) {
		m := procPath.FindStringSubmatch(text)
		if m == nil {
			continue
		}
		isOwn := strings.HasSuffix(m[1], "self")
		k := keyIn(s, m[2])
		switch {
		case k != nil && (!isOwn || t.isWhileDeciding(s)):
			return &origin{Step: s, kind: k, isOwn: isOwn}
		case t.Strict && !isOwn && m[2] != "mem" && m[2] != "fd":
			return &origin{Step: s, kind: keyPID}
		}
	}
	return nil
}

// mentionsProc reports whether a package on the way to a step spells a path under /proc. Most files lie elsewhere.
func (t *tracer) mentionsProc(s *flow.Step) bool {
	return slices.ContainsFunc(flow.Stack(s.Ref), func(ref flow.Ref) bool {
		pkg := ref.Value.Func().Pkg
		mentions, known := t.procs[pkg]
		if !known {
			mentions = slices.ContainsFunc(pkg.Strings, func(text string) bool { return strings.HasPrefix(text, "/proc") })
			t.procs[pkg] = mentions
		}
		return mentions && (s.Frame == nil || s.Frame.Depth <= maxProcDepth)
	})
}

// maxProcDepth is how many helpers may lie between a key and the file that it is read from.
const maxProcDepth = 6

// keyIn returns the kind of name in a file. The stat and status files hold several, so what is done with them decides.
func keyIn(s *flow.Step, file string) *kind {
	for _, k := range kinds {
		if slices.Contains(k.procFile, file) {
			return k
		}
	}
	if file != "stat" && file != "status" {
		return nil
	}
	for _, step := range s.Chain() {
		names := roles.Names(step)
		if step.Frame != nil {
			names = append(names, step.Frame.Callee.Name())
		}
		switch {
		case words.Of("start starttime uid gid").In(names...):
			return nil
		case words.Of("ppid parent tgid").In(names...):
			return keyPID
		case words.Of("comm name").In(names...):
			return keyName
		}
	}
	return nil
}

func isFirstArgument(s *flow.Step) bool {
	return s.From == nil || s.From.Value.Op != ir.Index || s.From.Value.Args[1].IsZero()
}

// isDescriptorArgument reports whether a step is the first argument of an intercepted call, and the program takes that for a descriptor.
func (t *tracer) isDescriptorArgument(s *flow.Step) bool {
	if !isFirstArgument(s) {
		return false
	}
	if singlesOutSocketCall(s.Value) || s.Passes(func(step *flow.Step) bool {
		return words.FD.In(roles.Names(step)...) || words.Of("sock").In(step.Value.Name()) && step.Value.Type.Kind == ir.Int
	}) {
		return true
	}
	return slices.ContainsFunc(t.Calls(model.UseFD), func(call *program.Value) bool {
		fd := flow.Ref{Value: call.Operand(call.Symbol.Row(model.UseFD).Subject)}
		return t.Find(flow.Query{Ascend: true}, fd, func(step *flow.Step) bool {
			return step.Value.Symbol == s.Value.Symbol && step.Value.Func() == s.Value.Func() && isFirstArgument(step)
		}) != nil
	})
}

// named returns the origin of a value that comes from a request, or from out of sight, and is called by a mutable name.
func (t *tracer) named(s *flow.Step) *origin {
	v := s.Value
	if row := t.Row(s.Site(), s.Frame, model.Input); row != nil && !t.isKeptFromSetUp(s) {
		return claim(s, s.Site().Operand(row.Key).Text(), nil)
	}
	if last := s.Path.LastField(); s.IsOutput() && last != nil && last.Head.Owner != nil && s.Write.Row.Effect == model.Decode {
		o := claim(s, last.Head.Base()+" "+last.Head.Tag, last.Head.Type)
		if o == nil || !asksForEgress(s.Path) || !t.IsLive(v) && !v.Func().IsExported() || t.isFile(s.With(s.Write.Value)) || t.isKeptFromSetUp(s) {
			return nil
		}
		return o
	}
	var name string
	switch fn := v.Func(); {
	case v.IsOwnField() && len(t.WritesOf(v.Symbol)) == 0:
		if name = v.Symbol.Base(); (requests.Ends(v.Symbol.Qualifier()) || t.isMessage(v.Symbol.Owner)) && v.Type.Deref().Kind != ir.Int && asksForEgress(t.Prepend(v.Symbol, nil)) && !t.isKeptFromSetUp(s) {
			o := claim(s, name, v.Symbol.Type)
			if o != nil {
				o.isGuess = true
			}
			return o
		}
	case v.Op == ir.Param && s.Frame == nil && s.Path == nil && (fn.IsExported() || len(fn.Callers) == 0):
		name = v.Name()
	}
	for _, k := range kinds {
		if k.isNumber && v.Type.Deref().Kind == ir.Int && k.names.Ends(name) {
			return &origin{Step: s, kind: k, isGuess: true}
		}
	}
	return nil
}

// isMessage reports whether a library fills values of a type for a handler, as RPC servers do.
func (t *tracer) isMessage(owner *program.Type) bool {
	return slices.ContainsFunc(t.Entries, func(e *roles.Entry) bool {
		return !e.API && e.Loop == nil && !e.Stored && slices.ContainsFunc(e.Func.Params, func(p *program.Value) bool { return !p.IsReceiver() && p.Type.Deref() == owner })
	})
}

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

// asksForEgress reports whether the message that holds a field also names a destination.
// In a request to run a command, the arguments and the directory are what is judged, and no key.
func asksForEgress(path *flow.Path) bool {
	var names func(t *program.Type, depth int) bool
	names = func(t *program.Type, depth int) bool {
		return t != nil && slices.ContainsFunc(t.Deref().Fields, func(field *program.Symbol) bool {
			return words.Destination.In(field.Base()) || words.Syscall.In(field.Base()) || depth > 0 && names(field.Type, depth-1)
		})
	}
	return slices.ContainsFunc(path.Fields(), func(field *program.Symbol) bool { return names(field.Owner, 1) })
}

func claim(s *flow.Step, name string, t *program.Type) *origin {
	joined := strings.Join(words.Split(name), "")
	isList := t != nil && t.IsCollection()
	for _, k := range kinds {
		matches := k.names.In(name) || k.names[joined] || k == keyCwd && strings.Contains(joined, "workingdir") || k == keyCwd && strings.Contains(joined, "workdir") ||
			k == keyName && (isList && words.Of("arg command").Starts(strings.TrimSuffix(words.Split(name)[0], "s")) || strings.Contains(joined, "processname"))
		// A string called env is as often the name of a stage as a variable.
		if matches && (k != keyEnv || t == nil || isList) && !(k.isNumber && isList) {
			return &origin{Step: s, kind: k, isClaimed: true}
		}
	}
	return nil
}

func (t *tracer) isFile(data flow.Ref) bool {
	isFile, known := t.files[data.Value]
	if !known {
		isFile = t.Find(flow.Query{Derive: true, Ascend: true, Visit: func(s *flow.Step) bool { return s.Path.LastField() == nil && !s.Value.Type.IsError() }},
			flow.Ref{Value: data.Value}, func(s *flow.Step) bool { return t.Row(s.Site(), nil, model.ReadFile, model.Open) != nil }) != nil
		t.files[data.Value] = isFile
	}
	return isFile
}

// isKeptFromSetUp reports whether a value is stored on its way by code that decides nothing, such as the start of a sandbox.
func (t *tracer) isKeptFromSetUp(s *flow.Step) bool {
	fn := flow.Outermost(s.Ref).Func()
	return slices.ContainsFunc(fn.Values, t.StartsTool) && !t.LeadsToDecision(fn)
}

// isWhileDeciding reports whether the runtime reads its own state anew for a request.
func (t *tracer) isWhileDeciding(s *flow.Step) bool {
	isCached := s.Passes(func(on *flow.Step) bool {
		return on.Write != nil && !on.Write.IsLocal() && on.Write.Path.LastField() != nil
	})
	if s.Distant || isCached || s.Passes((*flow.Step).IsOutput) || slices.ContainsFunc(s.Frame.Calls(), func(call *program.Value) bool { return call.IsOpaque() && call.Timing() == model.Once }) {
		return false
	}
	top := flow.Outermost(s.Ref)
	fn := top.Func()
	isKept := s.Passes((*flow.Step).IsFieldStore)
	if !t.LeadsToDecision(fn) || words.Creating.Starts(fn.Name()) && !slices.ContainsFunc(fn.Values, t.Passes) || !t.steering[fn] && (isKept || s.Ascents > 2) {
		return false
	}
	if t.IsLive(top) {
		return !slices.ContainsFunc(fn.Values, func(v *program.Value) bool { return t.StartsTool(v) && top.Precedes(v) })
	}
	hasLoop := slices.ContainsFunc(fn.Values, t.IsLive)
	result, _ := t.VerdictResult(fn)
	judges := t.DecisionOf(fn) != nil || result >= 0 && fn.Results[result].Kind == ir.Bool || slices.ContainsFunc(fn.Values, t.Passes) || words.Judging.In(fn.Name())
	return t.steering[fn] && judges && !hasLoop && !runsOnlyAtStart(fn, map[*program.Func]bool{})
}

func runsOnlyAtStart(fn *program.Func, seen map[*program.Func]bool) bool {
	if fn.IsStart() || seen[fn] {
		return true
	}
	seen[fn] = true
	// What is taken as a value, is not live and has no caller in sight is the action of a command.
	return !fn.IsExported() && len(fn.Callers)+len(fn.Makers) > 0 &&
		!slices.ContainsFunc(fn.Callers, func(call *program.Value) bool { return !runsOnlyAtStart(call.Func(), seen) })
}

// requests name the types of what a tool sends.
var requests = words.Of("request req message msg hello handshake claim query arg param input call")
