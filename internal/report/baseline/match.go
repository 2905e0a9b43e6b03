package baseline

import (
	"cmp"
	"slices"

	"github.com/agnivade/levenshtein"
)

// A Candidate is a finding that an entry may stand for.
type Candidate struct {
	Entry
	Steps      []string // the fingerprints that it would have on each step of its trace
	Suppressed bool     // something else accepts it already
}

// Match says which candidates the entries accept, and returns the entries that are left over.
//
// An entry accepts the candidate with its fingerprint or, failing that, the only one whose trace has it.
// If mayHaveMoved allows, one that is still left accepts the most similar open candidate with its key.
func Match(entries []Entry, candidates []Candidate, mayHaveMoved func(Entry) bool) (accepted []bool, unused []Entry) {
	accepted = make([]bool, len(candidates))
	placed, traced := make(map[string][]int), make(map[string][]int)
	for n, c := range candidates {
		placed[c.Fingerprint] = []int{n}
		for _, step := range slices.Compact(slices.Sorted(slices.Values(c.Steps))) {
			traced[step] = append(traced[step], n)
		}
	}
	for _, entry := range entries {
		found := placed[entry.Fingerprint]
		if found == nil {
			found = traced[entry.Fingerprint]
		}
		if len(found) == 1 && !candidates[found[0]].Suppressed {
			accepted[found[0]] = true
		} else {
			unused = append(unused, entry)
		}
	}
	var movable, fixed []Entry
	for _, entry := range unused {
		if mayHaveMoved(entry) {
			movable = append(movable, entry)
		} else {
			fixed = append(fixed, entry)
		}
	}
	return accepted, append(fixed, Pair(movable, candidates, accepted, func(e Entry) string { return e.Key })...)
}

// Pair lets each entry accept one more candidate with the same key, unless that is empty, and returns
// the entries that are left over. The pairs that are most alike go first.
func Pair(entries []Entry, candidates []Candidate, accepted []bool, key func(Entry) string) (unused []Entry) {
	type pair struct{ entry, candidate, distance int }
	byKey := make(map[string][]int)
	for n, c := range candidates {
		if !c.Suppressed && !accepted[n] {
			byKey[key(c.Entry)] = append(byKey[key(c.Entry)], n)
		}
	}
	delete(byKey, "")
	var pairs []pair
	for i, e := range entries {
		for _, n := range byKey[key(e)] {
			pairs = append(pairs, pair{i, n, levenshtein.ComputeDistance(e.File+e.Message, candidates[n].File+candidates[n].Message)})
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(a.distance, b.distance) })
	used := make([]bool, len(entries))
	for _, p := range pairs {
		if !used[p.entry] && !accepted[p.candidate] {
			used[p.entry], accepted[p.candidate] = true, true
		}
	}
	for i, e := range entries {
		if !used[i] {
			unused = append(unused, e)
		}
	}
	return unused
}
