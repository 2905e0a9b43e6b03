package property_test

import (
	"maps"
	"testing"
)

// TestPaths checks that ledgerorder reports a program exactly if one of its paths installs without a durable record.
func TestPaths(t *testing.T) {
	var count tally
	for _, seed := range seeds(600) {
		grant := newEscalation(newRand(seed))
		p := program{newSource(t, "egress", grant.declarations())}
		broken := brokenRules(grant)
		count.add(len(broken) > 0)
		if findings := lint(t, p); !agrees(findings, broken) {
			disagree(t, seed, describe(broken), findings, p)
		}
	}
	count.requireBoth(t)
}

// maxTurns is enough for a loop to take a path through every history.
const maxTurns = 3

// inputs are the arguments that steer a function.
type inputs struct {
	a, b  bool
	ports int
}

// A history is what has happened on a path.
type history struct {
	inputs
	recorded, failed bool
	refused          bool // a helper that keeps records failed, perhaps before it tried
	owed             bool // an install ran before any attempt to record
}

// An exit is the way in which control leaves a statement.
type exit int

const (
	falls exit = iota
	breaks
	continues
	succeeds
	fails
	panics
)

type ending struct {
	history
	exit
}

type endings map[ending]bool

// A walk takes every path, with each record both succeeding and failing.
type walk struct {
	broken map[string]bool
}

// brokenRules returns the rules that some path through the function breaks.
func brokenRules(fn *function) map[string]bool {
	broken := map[string]bool{}
	for _, a := range []bool{false, true} {
		for _, b := range []bool{false, true} {
			for ports := range maxTurns + 1 {
				fn.body.run(walk{broken}, history{inputs: inputs{a, b, ports}})
			}
		}
	}
	return broken
}

func (b block) run(w walk, h history) endings {
	if len(b) == 0 {
		return endings{{h, falls}: true}
	}
	all := endings{}
	for end := range b[0].run(w, h) {
		if end.exit == falls {
			maps.Copy(all, b[1:].run(w, end.history))
		} else {
			all[end] = true
		}
	}
	return all
}

func (s jump) run(_ walk, h history) endings { return endings{{h, exit(s)}: true} }

func (install) run(w walk, h history) endings {
	switch {
	case h.recorded:
	case h.failed:
		w.broken["ledger-unchecked"] = true
	default:
		w.broken["ledger-missing"], h.owed = true, true
		if h.refused {
			w.broken["ledger-unchecked"] = true // either name is fair
		}
	}
	return endings{{h, falls}: true}
}

func (s assignment) run(_ walk, h history) endings {
	h.b = s.holds(h.inputs, false)
	return endings{{h, falls}: true}
}

func (s branch) run(w walk, h history) endings {
	all := endings{}
	for _, coin := range []bool{false, true} {
		if s.holds(h.inputs, coin) {
			maps.Copy(all, s.then.run(w, h))
		} else {
			maps.Copy(all, s.otherwise.run(w, h))
		}
	}
	return all
}

func (s loop) run(w walk, h history) endings {
	all, running := endings{}, map[history]bool{h: true}
	for turn := 0; turn <= maxTurns; turn++ {
		next := map[history]bool{}
		for h := range running {
			if !s.overPorts || turn == h.ports {
				all[ending{h, falls}] = true
			}
			if s.overPorts && turn == h.ports {
				continue
			}
			for end := range s.body.run(w, h) {
				switch end.exit {
				case falls, continues:
					next[end.history] = true
				case breaks:
					all[ending{end.history, falls}] = true
				default:
					all[end] = true
				}
			}
		}
		running = next
	}
	return all
}

func (s call) run(w walk, h history) endings {
	all := endings{}
	for end := range s.results(w, h) {
		switch end.exit {
		case panics:
			all[end] = true
		case fails:
			maps.Copy(all, s.onError.run(w, end.history))
		default:
			all[ending{end.history, falls}] = true
		}
	}
	return all
}

func (s call) results(w walk, h history) endings {
	if s.callee != nil {
		caller, all := h.inputs, endings{}
		h.a, h.b = s.a.holds(caller, false), s.b.holds(caller, false)
		for end := range s.callee.body.run(w, h) {
			end.inputs = caller
			end.refused = end.refused || end.exit == fails && s.callee.records > 0
			all[end] = true
		}
		return all
	}
	if h.owed {
		w.broken["ledger-late"] = true
	}
	success, failure := h, h
	success.recorded, failure.failed = true, true
	return endings{{success, succeeds}: true, {failure, fails}: true}
}
