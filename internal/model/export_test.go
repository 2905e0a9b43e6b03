package model

import (
	"maps"
	"slices"
)

var (
	Effects     = effects
	Classes     = classes
	Sources     = sources
	Timings     = timings
	Unversioned = unversioned
)

// Rows returns each row of the set once.
func (s *Set) Rows() (all []*Row) {
	for _, key := range slices.Sorted(maps.Keys(s.rows)) {
		for _, row := range s.rows[key] {
			if !slices.Contains(all, row) {
				all = append(all, row)
			}
		}
	}
	return all
}
