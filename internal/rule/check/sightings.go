package check

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/roles"
)

// A Sight is one of the things that a rule must see before it reports.
type Sight uint8

// The sights of a file are in the order in which policy-file comes to them.
const (
	WritableFolder Sight = iota // a tool may write under the path
	RulesFile                   // rules are read from the path
	WritableFile                // and a tool can write it
	ExposedFile                 // and nothing makes up for that
	Steering                    // a verdict depends on the value
)

// A Sighting shows how far a rule has got, whether or not it goes on to a finding.
type Sighting struct {
	Sight Sight
	At    valueflow.Ref
	Path  string // as spelled by valueflow.Texts
}

// Saw notes a sighting, if the rule is watched.
func (s *Subject) Saw(sight Sight, at valueflow.Ref, path string) {
	if s.isWatched {
		s.sightings = append(s.sightings, Sighting{sight, at, path})
	}
}

// Watch runs the rules that report an id, and returns what they see.
func Watch(r *roles.Roles, rules []Rule, id string) []Sighting {
	s := &Subject{Roles: r, isWatched: true}
	for _, rule := range rules {
		if slices.Contains(rule.ids, id) {
			s.attempt(rule)
		}
	}
	return s.sightings
}
