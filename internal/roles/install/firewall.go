package install

import (
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/names"
	"github.com/policylint/policylint/internal/roles/policy"
)

// A rule is what the constants of a firewall change say.
type rule struct {
	tokens []string // as the firewall's own syntax spells them
	words  []string // of those, and of the names of constants, in lower case

	lacksAction     bool   // it is a command line that has yet to say what is done with the rule
	takesText       bool   // more of it may come from the callers of the stack
	mayTurnOutbound bool   // it is for inbound traffic only as long as those do not say otherwise
	syntax          syntax // of a command line
}

// An action is what is done with a rule.
type action uint8

const (
	adding action = iota
	removing
	flushing
)

// The words of iptables and nftables.
var (
	otherTables  = strings.Fields("nat mangle raw")
	rewriting    = strings.Fields("dnat snat masquerade masq redirect redir tproxy mark connmark tos dscp tcpmss notrack nfqueue nflog log jump goto")
	inboundHooks = strings.Fields("input prerouting postrouting ingress inbound")
	egressHooks  = strings.Fields("output egress outbound")
)

// ruleOf returns the constants among some strings, lists and structs.
func (r *Finder) ruleOf(refs []valueflow.Ref) (found rule) {
	r.Slice(valueflow.Query{Derive: true, Limit: nearest, Visit: func(s *valueflow.Step) bool {
		switch v := s.Value; {
		case v.Type.IsError(), isOnlyOperand(v):
			return false
		case s.Via == valueflow.Computed && isOwnPointer(v) && v.Op != ir.Alloc:
			return false // a library at most prints the object
		case v.Op == ir.Param && s.Frame == nil:
			found.takesText = found.takesText || s.Path != nil || v.Type.Innermost().Kind == ir.String
		case v.Op == ir.Const:
			found.add(v.Text())
			found.words = append(found.words, names.Words(v.Name())...)
		case v.IsOwnField() && policy.NamesPolarity(v.Symbol.Base()), v.Op == ir.Global && v.Symbol.Pkg == nil:
			found.words = append(found.words, names.Words(v.Symbol.Base())...)
		case v.Op == ir.Global && len(v.Symbol.Stores()) == 1:
			for _, text := range r.Words(valueflow.Ref{Value: v.Symbol.Stores()[0].Args[1]}) {
				found.add(valueflow.Constant(text))
			}
			r.addTable(&found, v.Symbol.Stores()[0].Args[1])
		}
		return true
	}}, refs...)
	return found
}

// addTable adds the constants of a list whose elements are rules, each a struct or a list of its own.
func (r *Finder) addTable(u *rule, table *program.Value) {
	if !table.Type.IsCollection() || table.Type.Elem.IsBasic() {
		return
	}
	r.Slice(valueflow.Query{Derive: true, Limit: nearest, Visit: func(s *valueflow.Step) bool {
		if s.Value.Op == ir.Const {
			u.add(s.Value.Text())
		}
		return true
	}}, valueflow.Ref{Value: table})
}

func isOwnPointer(v *program.Value) bool { return v.Type.Kind == ir.Pointer && !v.Type.IsLibrary() }

// isOnlyOperand reports whether a value is an address or a request, which says nothing of what a rule does.
func isOnlyOperand(v *program.Value) bool {
	return v.Type.Source() == model.Destination || v.Type.In(model.Request, model.Connection) || v.Type.IsContext()
}

func (u *rule) add(text string) {
	u.tokens = append(u.tokens, strings.Fields(text)...)
	u.words = append(u.words, names.Words(text)...)
}

func (u rule) spells(tokens ...string) bool { return containsAny(u.tokens, tokens) }
func (u rule) says(words ...string) bool    { return containsAny(u.words, words) }

func containsAny(list, wanted []string) bool {
	return slices.ContainsFunc(wanted, func(s string) bool { return slices.Contains(list, s) })
}

func (u rule) has(p policy.Polarity) bool {
	return slices.ContainsFunc(u.words, func(word string) bool { return policy.PolarityOfName(word) == p })
}

func (u rule) hasVerdict() bool { return u.has(policy.Allows) || u.has(policy.Denies) }

// onlyRewrites reports whether a rule changes or marks a packet, and neither accepts nor drops it.
func (u rule) onlyRewrites() bool { return !u.hasVerdict() && u.says(rewriting...) }

// isForOtherTraffic reports whether a rule is for inbound traffic, port forwarding, NAT or routing.
// A whole ruleset may have such parts beside its filter for egress.
func (u rule) isForOtherTraffic() bool {
	if u.spells(otherTables...) && !u.spells("filter") {
		return true
	}
	if u.says(egressHooks...) {
		return false
	}
	// Outside the output chain, a rule on the interface that a packet leaves by is about forwarding.
	return u.says(inboundHooks...) || u.spells("-o", "--out-interface", "oifname")
}

// classifyRule judges one change to a firewall: adding an accept, or taking a drop away, widens.
func (r *run) classifyRule(in *Install, u rule, does action) {
	in.rule = u
	accepts, drops := u.has(policy.Allows), u.has(policy.Denies)
	switch does {
	case adding:
		in.Extends, in.Widens = true, accepts
		if !u.hasVerdict() {
			in.Widens = !u.onlyRewrites()
		}
	case removing:
		in.Verb, in.lifts, in.Widens = "removes from", true, drops && !accepts
	case flushing:
		in.Verb, in.lifts, in.Replaces = "flushes", true, true
		if !accepts {
			in.Widens = drops || r.mayHoldDrops(u)
		}
	}
	in.Widens = in.Widens && !u.isForOtherTraffic()
}

// isShownGrant reports whether an addition to a firewall is evidently a grant of egress: it is in an output chain,
// or holds data from outside, as a requested grant does. A script whose text is unknown does not count.
func (in *Install) isShownGrant() bool {
	u := in.rule
	if u.syntax != nil && u.lacksAction && !u.has(policy.Allows) {
		return false
	}
	return u.says(egressHooks...) || len(in.Grant.Inputs) > 0 || in.Grant.IsPartial
}

// mayHoldDrops reports whether the program adds a rule that drops egress to the chain that is flushed, or to any if none is named.
func (r *Finder) mayHoldDrops(flushed rule) bool {
	chains := slices.DeleteFunc(slices.Clone(flushed.tokens), flushed.syntax.isKeyword)
	return slices.ContainsFunc(r.rulesAdded(), func(u rule) bool {
		if !u.has(policy.Denies) || u.isForOtherTraffic() {
			return false
		}
		return len(chains) == 0 || u.spells(chains...)
	})
}

// rulesAdded returns the rules that the program may give the firewall, by each call and its callers.
func (r *Finder) rulesAdded() []rule {
	if r.addedRules != nil {
		return r.addedRules
	}
	r.addedRules = []rule{}
	for _, call := range r.Calls(model.RuleAdd, model.QueueAdd, model.Command) {
		row := r.Row(call, nil, model.RuleAdd, model.QueueAdd, model.Command)
		frames := []*program.Frame{nil}
		for _, caller := range call.Func().Callers {
			frames = append(frames, r.Enter(nil, caller, call.Func()))
		}
		for _, f := range frames {
			at := valueflow.Ref{Value: call, Frame: f}
			if row.Effect != model.Command {
				r.addedRules = append(r.addedRules, r.ruleOf(at.WithEach(call.Data(row))))
			} else if x := r.syntaxOf(at); len(x) > 0 {
				r.addedRules = append(r.addedRules, x.read(r.ruleOf(r.inputsOf(at, row))))
			}
		}
	}
	return r.addedRules
}
