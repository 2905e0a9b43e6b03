package valueflow

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// Constants returns the integers that a value can be shown to take, also through fields, and whether it takes no others.
func (g *Graph) Constants(r Ref) (values []int64, complete bool) {
	if r.Value == nil {
		return nil, false
	}
	if r.Path == nil {
		if values, complete = g.Ints(r.Value, r.Frame); complete {
			return values, true
		}
	}
	found := g.integers.Get(r, func() integers { return g.integersAtOrigins(r) })
	return slices.Clone(found.values), found.complete
}

type integers struct {
	values   []int64
	complete bool
}

func (g *Graph) integersAtOrigins(r Ref) integers {
	var values []int64
	complete := true
	for _, origin := range g.Origins(r) {
		if origin.Value.Op == ir.Alloc {
			values = append(values, 0) // nothing was stored
			continue
		}
		more, all := g.Ints(origin.Value, origin.Frame)
		values, complete = append(values, more...), complete && all
	}
	return integers{values, complete && len(values) > 0}
}

// Flags returns the flags that a call is given, by its row. The Ref has no Value if it takes none.
func (g *Graph) Flags(call Ref, row *model.Row) Ref {
	site, _ := call.Value.Source()
	flags := call.With(site.Operand(row.Flags))
	if flags.Value != nil && row.FlagsField != "" {
		if owner := flags.Value.Type.Deref().Symbol; owner != nil {
			flags.Path = g.Prepend(g.Member(owner, row.FlagsField), nil)
		}
	}
	return flags
}

// MayHaveBits reports whether a value can be shown to have all the bits of mask on some path.
func (g *Graph) MayHaveBits(r Ref, mask int64) bool {
	seen := map[*program.Value]bool{}
	var has func(Ref) bool
	has = func(r Ref) bool {
		if r.Value == nil || seen[r.Value] {
			return false
		}
		seen[r.Value] = true
		values, _ := g.Constants(r)
		if slices.ContainsFunc(values, func(n int64) bool { return n&mask == mask }) {
			return true
		}
		v := r.Value.Plain()
		return v.Op == ir.Binary && v.Text() == "|" && (has(r.With(v.Args[0])) || has(r.With(v.Args[1])))
	}
	return has(r)
}

// LacksBits reports whether a value can be shown never to have all the bits of mask.
func (g *Graph) LacksBits(r Ref, mask int64) bool {
	values, complete := g.Constants(r)
	return complete && !slices.ContainsFunc(values, func(n int64) bool { return n&mask == mask })
}
