package mutablekey

import (
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/rule/check"
)

// An origin is where a mutable name enters the program.
type origin struct {
	*valueflow.Step
	kind      *kind
	isOwn     bool // it is the runtime's own, read while deciding
	isClaimed bool // a request says so of its sender
	isGuess   bool // only a name says what it is
}

// A provenance is all that is known of where a key comes from.
type provenance struct {
	origins       []*origin
	firstArgument *valueflow.Step // of an intercepted call; it may or may not be a descriptor
	ownPID        bool
	isArgument    bool // it is read from the tool's memory, and so is what is judged
	reaped        bool // it comes from wait, in a tracer
	timed         bool // it includes a start time
}

func (p *provenance) isEmpty() bool {
	return len(p.origins) == 0 && p.firstArgument == nil && !p.ownPID && !p.isArgument && !p.reaped && !p.timed
}

type tracer struct {
	*check.Subject
	known    map[valueflow.Ref]provenance
	clean    map[place]bool          // what earlier traces found to lead to nothing
	files    map[*program.Value]bool // whether a decoder's input is a file
	procs    map[*program.Package]bool
	messages map[*program.Type]bool
	steering map[*program.Func]bool // the functions that hold a lever
}

func newTracer(s *check.Subject) *tracer {
	return &tracer{
		Subject:  s,
		known:    map[valueflow.Ref]provenance{},
		clean:    map[place]bool{},
		files:    map[*program.Value]bool{},
		procs:    map[*program.Package]bool{},
		messages: messageTypes(s.Entries),
		steering: map[*program.Func]bool{},
	}
}

// A place is a step, as nearly as a walk tells steps apart.
type place struct {
	site    valueflow.Site
	path    *valueflow.Path
	distant bool
}

// keyRadius bounds the search for the origin of one key. A value with a longer history is no pid or path, but data.
const keyRadius = 20000

// maxKeyHops is how often a key may be stored and loaded again and still be followed.
const maxKeyHops = 3

// Once a key is known to be mutable, the walk goes only this much further in search of what would excuse it.
const excuseRadius = 500

// trace returns the mutable names that a key is made of.
func (t *tracer) trace(key valueflow.Ref) provenance {
	if p, ok := t.known[key]; ok || key.Value.Op == ir.Const {
		return p
	}
	var p provenance
	var visited []place
	further := 0
	t.Slice(valueflow.Query{Derive: true, Heap: true, Ascend: true, Radius: keyRadius, Visit: func(s *valueflow.Step) bool {
		at := place{valueflow.SiteOf(s.Ref), s.Path, s.Distant}
		if len(p.origins) > 0 {
			further++
		}
		if further > excuseRadius || s.Hops > maxKeyHops || t.clean[at] && !s.IsOutput() || !t.carries(s) {
			return false
		}
		visited = append(visited, at)
		o, stop := t.originAt(s)
		if o != nil && !(o.kind.isNumber && s.Passes(isImpure)) {
			p.origins = append(p.origins, o)
		}
		t.noteCircumstances(&p, s)
		return !stop
	}}, key)
	if p.isEmpty() {
		for _, at := range visited {
			t.clean[at] = true
		}
	}
	p.origins = slices.DeleteFunc(p.origins, func(o *origin) bool { return t.excuses(&p, o) })
	slices.SortStableFunc(p.origins, func(a, b *origin) int { return boolRank(a.isGuess) - boolRank(b.isGuess) })
	t.known[key] = p
	return p
}

// noteCircumstances notes what else a step brings into a key.
func (t *tracer) noteCircumstances(p *provenance, s *valueflow.Step) {
	v, source := s.Value, t.SourceOf(s)
	isStartTime := v.Op == ir.Field && v.Type.Deref().Kind == ir.Int && strings.EqualFold(v.Symbol.Base(), "starttime")
	p.timed = p.timed || source == model.StartTime || isStartTime
	p.ownPID = p.ownPID || source == model.OwnPID
	p.reaped = p.reaped || source == model.Reaped && t.Count(model.Continue) > 0
	p.isArgument = p.isArgument || t.ReadsToolMemory(s)
	if source == model.SyscallArgs && isFirstArgument(s) {
		p.firstArgument = s
	}
}

// excuses reports whether the rest of a key makes one of its origins harmless.
func (t *tracer) excuses(p *provenance, o *origin) bool {
	switch {
	case p.isArgument:
		return true
	case o.kind == keyPID:
		// A tracer holds the pid of a tracee until it reaps it; a start time tells a pid from its next owner.
		return p.reaped || p.timed && !t.Strict || p.ownPID && o.isGuess
	}
	// A directory that only completes a path which the call names is judged with it.
	return o.kind == keyCwd && t.joinsArgument(o)
}

// joinsArgument reports whether the caller that brings an origin in also builds the key from the tool's memory.
// It starts afresh at that caller, because the walk from the key spreads over all the others.
func (t *tracer) joinsArgument(o *origin) bool {
	s := o.Step
	for s.Frame != nil && s.From != nil {
		s = s.From
	}
	return t.Find(valueflow.Query{Derive: true, Radius: keyRadius}, s.Ref, t.ReadsToolMemory) != nil
}

func boolRank(b bool) int {
	if b {
		return 1
	}
	return 0
}

// pure holds the first elements of the import paths of libraries that only convert, format or hash.
var pure = []string{"builtin", "fmt", "strconv", "strings", "bytes", "slices", "encoding", "hash", "crypto", "path", "math", "sync", "cmp", "unique"}

// isImpure reports whether a step is an argument to a library call that may do anything with it.
func isImpure(s *valueflow.Step) bool {
	if s.Via != valueflow.Computed || !s.From.Site().IsCall() {
		return false
	}
	call := s.From.Site()
	if call.Symbol == nil {
		return true
	}
	library, _, _ := strings.Cut(call.Symbol.Path, "/")
	return !slices.Contains(pure, library)
}

// carries reports whether the value at a step is still, in some form, the value that it feeds.
// What the kernel says of a pid or reads from a descriptor is not that number.
func (t *tracer) carries(s *valueflow.Step) bool {
	if s.IsFailure() || s.Value.IsBuiltin("len") {
		return false
	}
	if s.Via == valueflow.Computed && s.From.IsOutput() && s.From.Write.Row.Effect == model.Decode {
		return false // a decoded field is judged by its name
	}
	// A whole object that is formatted or compared stands for its identity, not for all that it can reach.
	if t := s.Value.Type; s.Path == nil && s.Via == valueflow.Computed && t.Kind == ir.Pointer && t.Elem.Kind == ir.Struct && !t.IsLibrary() {
		return false
	}
	if s.Within && s.Changed && s.Distant && s.From.Passes(isObjectPointer) {
		return false
	}
	return s.Value.Type.Kind != ir.Int || !isImpure(s)
}

// isObjectPointer reports whether a step is the whole of a struct that was made elsewhere.
func isObjectPointer(s *valueflow.Step) bool {
	v := s.Value
	return s.Path == nil && v.Type.Kind == ir.Pointer && len(v.Type.Elem.Fields) > 0 && v.Op != ir.Alloc && v.Mode&ir.Address == 0
}

// originAt returns the mutable name that a step brings in, and whether the key's history ends there.
func (t *tracer) originAt(s *valueflow.Step) (o *origin, stop bool) {
	source := t.SourceOf(s)
	switch {
	case source != model.FD:
	case !isContent(s):
		return &origin{Step: s, kind: keyFD}, true
	case t.Row(s.Site(), s.Frame, model.Open) == nil:
		return nil, false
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
