package why

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/rule/finding"
)

// A Lead says what stopped some rules at the place. The question names no rule, so there is one for each that could apply.
type Lead struct {
	Rules []string // ids, or patterns such as "ledger-*"; nil for all
	Text  string
	Pos   ir.Position // of what it speaks of, if that is elsewhere

	rank int // the calls between the place and what the rules need, plus any doubt; the lowest is the likeliest
}

var unconfined = Lead{Text: "the program shows no sign of confinement, so no rule ran"}

// maxRank is the rank past which a lead is given only for want of another.
const maxRank = 4

func (l Lead) concerns(f finding.Finding) bool {
	return slices.ContainsFunc(l.Rules, func(pattern string) bool {
		matches, _ := path.Match(pattern, f.Rule) // the patterns are well formed
		return matches
	})
}

func (x *explainer) lead(rank int, rules []string, at ir.Position, format string, args ...any) {
	if x.at.holds(at) {
		at = ir.Position{}
	}
	x.Leads = append(x.Leads, Lead{rules, fmt.Sprintf(format, args...), at, rank})
}

// notAbout removes the leads that concern one of the findings.
func notAbout(findings []finding.Finding, leads []Lead) []Lead {
	return slices.DeleteFunc(leads, func(l Lead) bool { return slices.ContainsFunc(findings, l.concerns) })
}

// findLeads lists the leads, the likeliest first, but for the rules that report the place.
func (x *explainer) findLeads() {
	if x.fn != nil {
		x.sightLeads()
		x.fileLead()
		x.keyLead()
		x.holderLead()
		x.grantLead()
		x.effectLeads()
		x.failureLead()
	}
	// Nothing has stopped a rule that has a finding of low confidence on this very line.
	here := slices.DeleteFunc(slices.Clone(x.doubted), func(f finding.Finding) bool { return !x.isLine || !x.at.holds(f.Pos) })
	obstacles := notAbout(here, x.Leads)
	x.Leads = nil
	x.doubtLeads()
	found := slices.DeleteFunc(slices.Clone(x.known), func(f finding.Finding) bool { return !x.at.isFlawed(f) })
	x.Leads = notAbout(found, append(x.Leads, obstacles...))
	slices.SortStableFunc(x.Leads, func(a, b Lead) int { return cmp.Compare(a.rank, b.rank) })
	if len(found) > 0 {
		x.Leads = slices.DeleteFunc(x.Leads, func(l Lead) bool { return l.rank > 0 || l.Rules == nil || !x.isLine })
		// A finding that only passes the line may not be the one that is asked about.
		x.IsFound = len(x.Leads) == 0 || slices.ContainsFunc(found, func(f finding.Finding) bool { return x.at.holds(f.Pos) })
		return
	}
	if i := slices.IndexFunc(x.Leads, func(l Lead) bool { return l.rank > maxRank }); i >= 0 {
		x.Leads = x.Leads[:max(i, 1)]
	}
	if len(x.Leads) == 0 {
		x.lead(0, nil, ir.Position{}, "%s", x.lack())
	}
	if !x.isConfined {
		x.Leads = slices.Insert(x.Leads, 0, unconfined)
	} else if len(x.Decisions) == 0 {
		x.lead(0, nil, ir.Position{}, "no decision is seen anywhere in this program; rules that an interpreter, a library with no model "+
			"or another process evaluates are out of sight")
	}
}

// doubtLeads speaks of what is only hidden for its low confidence.
func (x *explainer) doubtLeads() {
	var rules []string
	for _, f := range x.doubted {
		rules = append(rules, f.Rule)
	}
	if slices.Sort(rules); len(rules) > 0 {
		x.lead(0, slices.Compact(rules), ir.Position{}, "the finding above has low confidence: a role behind it is only doubtful, or a call on its way is a guess")
	} else if x.has("decision", evidence.Doubtful.String()) {
		x.lead(1, nil, ir.Position{}, "the decision is only doubtful, so its findings have low confidence")
	}
}

// sightLeads speaks of the code near the place that the analysis cannot see.
func (x *explainer) sightLeads() {
	calls := func(path string) bool {
		return slices.ContainsFunc(x.rest(), func(v *program.Value) bool { return isUnmodelled(v) && v.Symbol.Path == path })
	}
	if calls("reflect") {
		x.lead(0, nil, ir.Position{}, "the data goes through package reflect, which the analysis does not follow")
	}
	if calls(ir.Missing) {
		x.lead(0, nil, ir.Position{}, "some of the code here did not load")
	}
	if call := x.unseenCall(); call != nil {
		x.lead(1, []string{"ledger-*", "early-resume"}, ir.Position{}, "no implementation of %s is in sight, so only its name or a declared role "+
			"shows whether it, or a method beside it, is an install, a ledger, a barrier or a resume", call.Symbol)
	}
}

// lack names what is missing at a place that suggests no rule.
func (x *explainer) lack() string {
	switch {
	case !x.has("decision", certain) && !x.has("policy", certain):
		return "nothing here is a decision, or policy that one reads"
	case x.has("tool", no):
		return "the roles here are known, but no tool is, and no key here is seen to come from one"
	}
	return "the roles here are known, but no flow joins them to a tool, a mutable key or a live write; " +
		"flows end at reflect, at other processes and at the memory of a library that has no model"
}

// unseenCall returns the call that is out of sight, if the place is one line that has one.
func (x *explainer) unseenCall() *program.Value {
	i := slices.IndexFunc(x.focus, isOutOfSight)
	if i < 0 || !x.isLine {
		return nil
	}
	return x.focus[i]
}

// isOutOfSight reports whether v calls a method of one of the program's interfaces, for which it has no implementation.
func isOutOfSight(v *program.Value) bool {
	return v.Op == ir.Invoke && v.Symbol.Pkg != nil && v.IsOpaque()
}
