// Package evidence weighs the evidence for and against a role.
//
// Candidates for a role are generated broadly, and each collects the features
// that it shows. No feature reads a count or size of the whole program, and a
// name can only add weight. Ordering, sealing and locking are proofs, and have no weights.
package evidence

import (
	"fmt"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/rule/finding"
)

// A Level says how strong the evidence for a role is.
type Level uint8

const (
	Rejected Level = iota // the candidate does not have the role
	Doubtful              // it has, but findings that rest on it have low confidence
	Certain
)

func (l Level) String() string { return [...]string{"rejected", "doubtful", "certain"}[l] }

// Confidence returns that of a finding which rests on roles of these levels.
func Confidence(levels ...Level) finding.Confidence {
	if slices.Min(levels) < Certain {
		return finding.ConfidenceLow
	}
	return finding.ConfidenceHigh
}

// The least weights of the levels.
const doubtfulWeight, certainWeight = 3, 5

// A Case is the evidence on one candidate. The zero Case has none.
type Case struct {
	Items []Item
}

// An Item is a feature that a candidate shows.
type Item struct {
	Feature Feature
	Text    string // a clause about the candidate, such as "it is an HTTP handler"
}

// Add notes a feature. Showing it again adds no weight.
func (c *Case) Add(f Feature, format string, args ...any) {
	if !c.Has(f) {
		c.Items = append(c.Items, Item{f, fmt.Sprintf(format, args...)})
	}
}

// Has reports whether the candidate shows a feature.
func (c Case) Has(f Feature) bool {
	return slices.ContainsFunc(c.Items, func(item Item) bool { return item.Feature == f })
}

// Weight returns the sum over the features.
func (c Case) Weight() int {
	sum := 0
	for _, item := range c.Items {
		sum += table[item.Feature].weight
	}
	return sum
}

// Level returns what the weight amounts to.
func (c Case) Level() Level {
	switch weight := c.Weight(); {
	case weight >= certainWeight:
		return Certain
	case weight >= doubtfulWeight:
		return Doubtful
	}
	return Rejected
}

// String lists the items, those against the role last.
func (c Case) String() string {
	var pro, contra []string
	for _, item := range c.Items {
		if table[item.Feature].weight < 0 {
			contra = append(contra, item.Text)
		} else {
			pro = append(pro, item.Text)
		}
	}
	if len(contra) == 0 {
		return strings.Join(pro, "; ")
	}
	return strings.Join(pro, "; ") + "; but " + strings.Join(contra, "; ")
}
