package roles

import (
	"path"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/policy"
	"github.com/policylint/policylint/internal/roles/words"
)

// queueing returns the calls that queue a change to a firewall.
func (r *Roles) queueing() *program.Sites {
	if r.queueSites == nil {
		r.queueSites = program.NewSites(r.Calls(model.QueueAdd, model.QueueRemove, model.QueueReset)...)
	}
	return r.queueSites
}

// wordsOf returns the constant words among some strings, lists and structs.
func (r *Roles) wordsOf(refs []valueflow.Ref) (found []string) {
	r.Slice(valueflow.Query{Derive: true, Visit: func(s *valueflow.Step) bool {
		if s.Value.Op == ir.Const {
			found = append(append(found, words.Split(s.Value.Text())...), words.Split(s.Value.Name())...)
		}
		if s.Value.IsOwnField() && policy.NamesPolarity(s.Value.Symbol.Base()) {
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
	for _, text := range r.Words(valueflow.Ref{Value: global.Symbol.Stores()[0].Args[1]}) {
		found = append(found, words.Split(valueflow.Constant(text))...)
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
		if row == nil || !valueflow.Precedes(queued, in.At) || slices.ContainsFunc(e.Calls, func(flush valueflow.Ref) bool {
			return flush != in.At && r.Row(flush.Value, nil, model.Apply) != nil && valueflow.Precedes(queued, flush) && valueflow.Precedes(flush, in.At)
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

// firewallCommand returns the call that prepares the command which start runs, if that is nft or iptables.
func (r *Roles) firewallCommand(start valueflow.Ref) *valueflow.Step {
	for _, origin := range r.OriginsBy(valueflow.Query{Ascend: true}, start.Arg(0)) {
		if row := r.Row(origin.Site(), nil, model.Command); row != nil {
			names := r.Texts(origin.With(origin.Site().Operand(row.Subject)))
			if slices.Contains(names, "sudo") || slices.Contains(names, "nsenter") || slices.Contains(names, "ip") {
				names = r.Words(origin.With(origin.Site().Data(row)[0]))
			}
			if slices.ContainsFunc(names, func(name string) bool { return isFirewallProgram(strings.Trim(valueflow.Readable(name), "<>")) }) {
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
	in.Data = []valueflow.Ref{args}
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

func isFirewallProgram(name string) bool {
	base := path.Base(name)
	return base == "nft" || base == "ipset" || strings.HasPrefix(base, "iptables") || strings.HasPrefix(base, "ip6tables")
}
