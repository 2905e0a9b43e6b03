package roles

import (
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/flow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/program"
	"github.com/policylint/policylint/internal/words"
)

var kernelEffects = []model.Effect{
	model.Restrict, model.RestrictThread, model.Apply, model.RuleAdd, model.RuleRemove, model.MapPut, model.MapDelete, model.Start,
}

func (r *Roles) kernelCandidates() []*program.Value {
	runsFirewall := slices.ContainsFunc(r.Packages, func(pkg *program.Package) bool { return slices.ContainsFunc(pkg.Strings, isFirewallProgram) })
	return slices.DeleteFunc(r.Calls(kernelEffects...), func(call *program.Value) bool {
		return call.Symbol.Row(model.Start) != nil && (!runsFirewall || r.firewallCommand(flow.Ref{Value: call}) == nil)
	})
}

// queueing returns the functions that may queue a change to a firewall.
func (r *Roles) queueing() map[*program.Func]bool {
	if r.queuers == nil {
		r.queuers = program.Reaching(program.FuncsOf(r.Calls(model.QueueAdd, model.QueueRemove, model.QueueReset)))
	}
	return r.queuers
}

func (r *Roles) kernelInstall(e *Episode, at flow.Ref) *Install {
	call := at.Value
	row := r.Row(call, at.Frame, kernelEffects...)
	in := &Install{At: at, Kernel: true, Target: "the firewall", Verb: "adds to"}
	for _, v := range call.Data(row) {
		in.Data = append(in.Data, at.With(v))
	}
	switch row.Effect {
	case model.Restrict, model.RestrictThread:
		in.Target, in.Verb, in.Widens, in.Stacks = "a new filter", "loads", true, true
		for _, arg := range call.Args {
			in.Data = append(in.Data, at.With(arg))
		}
		// A filter is built by calls on it.
		for _, other := range e.Calls {
			if v := other.Value; v != call && v.IsOpaque() && v.Mode&ir.Receiver != 0 && call.Mode&ir.Receiver != 0 && v.Args[0].Type == call.Args[0].Type {
				for _, arg := range v.Arguments() {
					in.Data = append(in.Data, other.With(arg))
				}
			}
		}
	case model.Apply:
		r.classifyBatch(e, in)
	case model.RuleAdd, model.RuleRemove:
		in.classifyRule(r.wordsOf(in.Data), row.Effect == model.RuleRemove)
	case model.Start:
		return r.classifyCommand(in)
	default:
		in.handle = at.With(call.Operand(row.Subject))
		name, sense, ok := r.FilterMap(in.handle)
		if !ok {
			return nil
		}
		if in.Target = "the BPF map " + name; call.Operand(row.Key) != nil {
			in.Keys = []flow.Ref{at.With(call.Operand(row.Key))}
		}
		if row.Effect == model.MapDelete {
			in.Verb, in.Widens = "removes from", sense == Denies && !r.isRefilled(call)
		} else if value := r.Argument(in.Data[0]).Value; value.IsZero() && value.Type.Kind != ir.Struct {
			in.Widens = sense == Denies
		} else {
			in.Widens = sense != Denies
		}
	}
	return in
}

// isRefilled reports whether a map is only emptied in a loop to be filled again by the same function.
func (r *Roles) isRefilled(remove *program.Value) bool {
	return remove.Block.Loop() != nil && slices.ContainsFunc(r.Calls(model.MapPut), func(put *program.Value) bool {
		return put.Func() == remove.Func() && remove.Precedes(put)
	})
}

// wordsOf returns the constant words among some strings, lists and structs.
func (r *Roles) wordsOf(refs []flow.Ref) (found []string) {
	r.Walk(flow.Query{Derive: true, Visit: func(s *flow.Step) bool {
		if s.Value.Op == ir.Const {
			found = append(append(found, words.Split(s.Value.Text())...), words.Split(s.Value.Name())...)
		}
		if s.Value.Op == ir.Field && s.Value.Symbol.Owner != nil && SenseOfName(s.Value.Symbol.Base()) != Unknown {
			found = append(found, words.Split(s.Value.Symbol.Base())...)
		}
		if s.Value.Op == ir.Global && len(s.Value.Symbol.Stores()) == 1 {
			found = append(found, r.wordsOfGlobal(s.Value)...)
		}
		return !s.Value.Type.IsError()
	}}, refs...)
	return found
}

func (r *Roles) wordsOfGlobal(global *program.Value) (found []string) {
	for _, text := range r.Words(flow.Ref{Value: global.Symbol.Stores()[0].Args[1]}) {
		found = append(found, words.Split(flow.Constant(text))...)
	}
	return found
}

var translating = words.Of("nat dnat snat masquerade redirect mark tproxy nfqueue log")

// classifyRule reads a firewall rule's words: adding an accept, or removing a drop, widens.
func (in *Install) classifyRule(text []string, removes bool) {
	accepts, drops := words.Allowing.In(text...), words.Denying.In(text...)
	if removes {
		in.Verb, in.Widens = "removes from", drops && !accepts
		return
	}
	in.Widens = accepts || !drops && !translating.In(text...)
}

// classifyBatch judges a flush by what was queued for it.
func (r *Roles) classifyBatch(e *Episode, in *Install) {
	for _, queued := range e.Calls {
		row := r.Row(queued.Value, queued.Frame, model.QueueAdd, model.QueueRemove, model.QueueReset)
		if row == nil || !Precedes(queued, in.At) || slices.ContainsFunc(e.Calls, func(flush flow.Ref) bool {
			return flush != in.At && r.Row(flush.Value, nil, model.Apply) != nil && Precedes(queued, flush) && Precedes(flush, in.At)
		}) {
			continue
		}
		part := &Install{}
		for _, v := range queued.Value.Data(row) {
			part.Data = append(part.Data, queued.With(v))
		}
		part.classifyRule(r.wordsOf(part.Data), row.Effect != model.QueueAdd)
		if in.Replaces = in.Replaces || row.Effect == model.QueueReset; part.Widens {
			in.Widens, in.Data = true, append(in.Data, part.Data...)
		}
	}
	if in.Replaces {
		in.Verb = "replaces the rules of"
	}
}

// Precedes reports whether a can run before b, where both lie below the same entry point.
func Precedes(a, b flow.Ref) bool {
	x, y := Diverge(a, b)
	return x.Value.Func() == y.Value.Func() && x.Value.Precedes(y.Value)
}

// Diverge returns the instructions at which the call stacks of a and b part.
func Diverge(a, b flow.Ref) (x, y flow.Ref) {
	as, bs := Stack(a), Stack(b)
	i := 0
	for i < len(as)-1 && i < len(bs)-1 && as[i].Value == bs[i].Value && as[i+1].Value.Func() == bs[i+1].Value.Func() {
		i++
	}
	return as[i], bs[i]
}

// firewallCommand returns the call that prepares the command which start runs, if that is nft or iptables.
func (r *Roles) firewallCommand(start flow.Ref) *flow.Step {
	for _, origin := range r.OriginsBy(flow.Query{Ascend: true}, start.Arg(0)) {
		if row := r.Row(origin.Site(), nil, model.Command); row != nil {
			names := r.Texts(origin.With(origin.Site().Operand(row.Subject)))
			if slices.Contains(names, "sudo") || slices.Contains(names, "nsenter") || slices.Contains(names, "ip") {
				names = r.Words(origin.With(origin.Site().Data(row)[0]))
			}
			if slices.ContainsFunc(names, func(name string) bool { return isFirewallProgram(strings.Trim(flow.Readable(name), "<>")) }) {
				return origin
			}
		}
	}
	return nil
}

func (r *Roles) classifyCommand(in *Install) *Install {
	origin := r.firewallCommand(in.At)
	if origin == nil {
		return nil
	}
	command := origin.Site()
	args := origin.With(command.Data(command.Symbol.Row(model.Command))[0])
	in.Data = []flow.Ref{args}
	for _, w := range r.WritesTo(command) {
		if w.Value != nil && w.Path != nil && w.Path.Head.Base() == "Stdin" {
			in.Data = append(in.Data, origin.With(w.Value))
		}
	}
	var given []string
	for _, text := range r.Words(args) {
		given = append(given, strings.Fields(text)...)
	}
	has := func(options ...string) bool {
		return slices.ContainsFunc(options, func(option string) bool { return slices.Contains(given, option) })
	}
	text := r.wordsOf(in.Data)
	switch {
	case has("list", "-L", "-S", "-C", "--check", "--version", "-c", "-N") && !has("add", "-A", "-I"):
		return nil
	case has("-f", "restore") || len(in.Data) > 1:
		in.Replaces = slices.Contains(text, "flush") || slices.Contains(text, "delete") && slices.Contains(text, "table")
		in.classifyRule(text, !slices.Contains(text, "add") && slices.Contains(text, "delete"))
	default:
		in.classifyRule(text, has("delete", "del", "flush", "-D", "--delete", "-F", "-X") && !has("add", "insert", "-A", "-I"))
	}
	return in
}

// FilterMap reports whether a BPF map holds policy, by its name or by the program attached with it.
func (r *Roles) FilterMap(handle flow.Ref) (name string, sense Sense, ok bool) {
	var names []string
	declared := false
	r.Walk(flow.Query{Heap: true, Ascend: true, Visit: func(s *flow.Step) bool {
		switch v := s.Value; {
		case v.Type.Deref() != handle.Value.Type.Deref() && v.Type.Kind != ir.Tuple && !(v.Type.Kind == ir.Pointer && v.Op == ir.Field) && s.Path.LastField() == nil && v.Op != ir.Index:
		case v.Op == ir.Index && v.Type.Deref().Kind != ir.Int && s.Path == nil:
			names = append(names, r.Texts(s.Arg(1))...)
		case v.Op == ir.Field && s.Path == nil:
			names = append(names, v.Symbol.Base()+" "+v.Symbol.Tag)
			declared = declared || r.declared.gives("policy", v.Symbol)
		case v.Op == ir.Call && v.IsOpaque() && len(v.Args) > 0 && v.Args[0].Type.Kind == ir.String:
			names = append(names, r.Texts(s.Arg(0))...)
		}
		if s.Path == nil && s.Value.Name() != "" {
			names = append(names, s.Value.Name())
		}
		return true
	}}, handle)
	name = handle.Value.String()
	for _, candidate := range names {
		if sense = SenseOfName(candidate); sense != Unknown && !counting.Ends(strings.Fields(candidate)[0]) {
			return flow.Readable(strings.Fields(candidate)[0]), sense, true
		}
	}
	if declared || words.Rules.In(names...) && !counting.In(names...) {
		return name, Unknown, true
	}
	if counting.In(names...) || len(r.Calls(model.Attach)) == 0 {
		return name, Unknown, false
	}
	// The program speaks for a map only where there are few; a large filter also keeps books.
	isOneOfFew := len(r.Calls(model.MapPut)) <= 2
	return name, Unknown, words.Destination.In(names...) || networks.In(names...) || isOneOfFew && r.attachesFilter()
}

var networks = words.Of("net network subnet")

// attachesFilter reports whether the program attaches a BPF program that is named for filtering.
func (r *Roles) attachesFilter() bool {
	return slices.ContainsFunc(r.Calls(model.Attach), func(call *program.Value) bool {
		return r.Find(flow.Query{Derive: true, Keys: true}, flow.Ref{Value: call.Args[0]}, func(s *flow.Step) bool {
			names := append(Names(s), s.Value.Text())
			return (s.Value.Op == ir.Const || s.Value.Op == ir.Field) && (words.Rules.In(names...) || words.Denying.In(names...) || words.Allowing.In(names...))
		}) != nil
	})
}

// isNewHandle reports whether a kernel object is loaded during the episode, and so confines nothing yet.
func (r *Roles) isNewHandle(entry *Entry, handle flow.Ref) bool {
	origins := slices.DeleteFunc(r.OriginsBy(flow.Query{}, handle), func(o *flow.Step) bool { return o.Value.Op == ir.Const })
	return len(origins) > 0 && !slices.ContainsFunc(origins, func(o *flow.Step) bool {
		return !r.isFresh(entry, o) || o.Site().IsCall() && strings.Contains(CalledName(o.Site()), "Pinned")
	})
}

// counting names a map that keeps books and filters nothing.
var counting = words.Of("stat statistic counter count metric event byte packet telemetry histogram trace log config")
