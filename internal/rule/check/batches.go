package check

import (
	"cmp"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
)

// A Listing is a program of a module: the import paths of a root and all its first-party imports, in the order of linking.
type Listing struct {
	Paths []string
	Files []int  // how many each of those packages has
	Kind  string // only programs of one kind are linked together, and none of the empty kind
}

// A Batch is some programs that are linked and checked as one.
type Batch struct {
	Programs []int // indexes of listings
	Extent   program.Extent
}

// minShared is how many files a program must share with a larger one to be linked with that.
// Linking together merges what the two pass to common code, so it is done only where much work is saved.
const minShared = 60

// Batches divides the programs of a module so that little work is done twice.
// The unused code of a package is left to the first batch that has it, which holds the largest such program.
func Batches(programs []Listing) (batches []Batch) {
	order := make([]int, len(programs))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(len(programs[j].Paths), len(programs[i].Paths)) })
	var members []map[string]bool // of each batch
	for _, i := range order {
		p := programs[i]
		n := 0
		for n < len(batches) && !p.joins(programs[batches[n].Programs[0]], members[n]) {
			n++
		}
		if n == len(batches) {
			batches, members = append(batches, Batch{}), append(members, map[string]bool{})
		}
		b := &batches[n]
		b.Programs, b.Extent.Roots = append(b.Programs, i), append(b.Extent.Roots, p.Paths[len(p.Paths)-1])
		for _, path := range p.Paths {
			members[n][path] = true
		}
	}
	taken := map[string]bool{}
	for n := range batches {
		extent := &batches[n].Extent
		for path := range members[n] {
			if taken[path] && !slices.Contains(extent.Roots, path) {
				extent.Partial = append(extent.Partial, path)
			}
			taken[path] = true
		}
		slices.Sort(extent.Partial)
		if len(batches[n].Programs) > 1 {
			for _, i := range batches[n].Programs {
				extent.Programs = append(extent.Programs, programs[i].Paths)
			}
		}
	}
	return batches
}

func (p Listing) joins(first Listing, members map[string]bool) bool {
	shared := 0
	for i, path := range p.Paths {
		if members[path] {
			shared += p.Files[i]
		}
	}
	return p.Kind != "" && p.Kind == first.Kind && shared >= minShared
}

// Members returns the packages of a batch in the order of linking, given those of each program.
func Members[P comparable](b Batch, programs [][]P) (members []P) {
	seen := map[P]bool{}
	for _, i := range b.Programs {
		for _, p := range programs[i] {
			if !seen[p] {
				members, seen[p] = append(members, p), true
			}
		}
	}
	return members
}
