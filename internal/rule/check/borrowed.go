package check

import (
	"cmp"
	"slices"
)

// Borrowed returns, for each of the programs of a module, the packages that a larger one also has.
// Programs list their packages by import path. See [Options.Borrowed].
func Borrowed(programs [][]string) [][]string {
	order := make([]int, len(programs))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(len(programs[j]), len(programs[i])) })
	borrowed, taken := make([][]string, len(programs)), map[string]bool{}
	for _, i := range order {
		for _, path := range programs[i] {
			if taken[path] {
				borrowed[i] = append(borrowed[i], path)
			}
			taken[path] = true
		}
	}
	return borrowed
}
