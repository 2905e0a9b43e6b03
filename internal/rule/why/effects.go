package why

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/model"
)

// effectRules are the rules that start from a call of a library, with what else each must see.
var effectRules = []struct {
	rule    string
	effects []model.Effect
	text    string // follows the name of the call
}{
	{"key-host", []model.Effect{model.Egress, model.Direct},
		"dials, but is not seen to be given a name whose addresses were judged, or another claim of the client than the one that was judged; " +
			"a destination is not followed through a long-lived object, a queue, a context or a connection to a second proxy, " +
			"and a dial that may be given a judged address counts as pinned"},
	{"key-host", []model.Effect{model.Resolve},
		"resolves a name, but it is not seen both that a decision judges the addresses and that the same name is then dialled; " +
			"a name is not followed through a long-lived object, a queue, a context or a connection to a second proxy"},
	{"policy-served", []model.Effect{model.Route, model.Dispatch, model.Listen},
		"serves requests, but it is not seen both that a handler widens the rules unchecked and that a tool can reach it; " +
			"any test of a credential counts as a check, and gRPC and net/rpc are not followed"},
	{"double-fetch", []model.Effect{model.PeekMemory},
		"reads the tool's memory, but no decision is seen to choose by those bytes between a refusal and letting the call go on"},
	{"double-fetch", []model.Effect{model.Continue, model.Reply},
		"lets an intercepted call go on, but no decision is seen to choose, by bytes from the tool's memory, between that and a refusal"},
	{"early-resume", []model.Effect{model.Resume},
		"releases a tool, but is not seen to come before a widening install, or before the barrier that follows one"},
	{"policy-mapped", []model.Effect{model.Map, model.MapShared},
		"maps memory, but it is not seen both that a decision reads it in place and that a tool gets its descriptor or path"},
	{"policy-inherited", []model.Effect{model.Memfd, model.Pass},
		"yields or passes a descriptor, but it is not seen both that a tool gets it unsealed and that a decision reads it afterwards"},
	{"policy-shared", []model.Effect{model.Expose},
		"gives a value to guest code, but no memory that a decision reads is seen to be writable through it"},
	{"partial-install", []model.Effect{model.RestrictThread},
		"may filter one thread, but no tool is seen to run on another; a call whose flags are only known at run time is not reported"},
}

// effectLeads gives a lead for each rule that starts from a call near the place.
func (x *explainer) effectLeads() {
	var given []string
	for _, e := range effectRules {
		call, calls := x.nearest(func(v *program.Value) bool { return x.Row(v, nil, e.effects...) != nil })
		if call == nil || calls > maxRank || slices.Contains(given, e.rule) {
			continue
		}
		given = append(given, e.rule)
		x.lead(calls, []string{e.rule}, call.Pos(), "%s %s", call.CalleeName(), e.text)
	}
}
