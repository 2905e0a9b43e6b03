package reviewed

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/roles/inventory"
)

// A Survey is what an analysis saw of the code.
type Survey struct {
	inventory.Outline
	Programs []string // the root packages that have roles
	Symbols  Symbols

	// Covers reports whether the symbol would have been seen if it existed.
	Covers func(inventory.Symbol) bool
	// IsWhole says that every program was seen, and so every caller.
	IsWhole bool
}

// Symbols holds the wanted symbols that the code has, and for the others, those that are like them.
type Symbols map[inventory.Symbol]bool

// isGone reports whether a symbol is known not to exist.
func (s Survey) isGone(symbol inventory.Symbol) bool { return !s.Symbols[symbol] && s.Covers(symbol) }

// file returns the inventory of the code as it is, with nothing of the team's.
func (s Survey) file() *File {
	f := &File{Version: version, Programs: sorted(s.Programs)}
	inUse := make(map[inventory.Symbol]bool)
	for symbol, group := range groups(s.Decisions, func(d inventory.Decider) inventory.Symbol { return d.Symbol }) {
		d := Decision{Item: Item{Symbol: symbol}}
		for _, found := range group {
			d.Reads, d.Users = append(d.Reads, found.Reads...), append(d.Users, found.Users...)
		}
		d.Reads, d.Users = sorted(d.Reads), sorted(d.Users)
		f.Decisions = append(f.Decisions, d)
		for _, cell := range d.Reads {
			inUse[cell] = true
		}
	}
	for symbol, ways := range groups(s.Ways, writerOf) {
		w := writerFrom(symbol, ways)
		f.Writers = append(f.Writers, w)
		for _, target := range w.Writes {
			inUse[inventory.Symbol(target)] = true
		}
	}
	for _, cell := range sorted(s.Policy) {
		if inUse[cell] { // the others are declared, here or elsewhere
			f.Policy = append(f.Policy, Item{Symbol: cell})
		}
	}
	for symbol, group := range groups(s.Tools, func(b inventory.Boundary) inventory.Symbol { return b.Symbol }) {
		first := slices.MinFunc(group, func(a, b inventory.Boundary) int { return cmp.Compare(a.Kind, b.Kind) })
		f.Tools = append(f.Tools, Tool{Item{Symbol: symbol}, kind(first.Kind)})
	}
	return f
}

func writerFrom(symbol inventory.Symbol, ways []inventory.Way) Writer {
	w := Writer{Item: Item{Symbol: symbol}}
	for _, way := range ways {
		if w.Ledgers = append(w.Ledgers, way.Ledgers...); way.Target != "" {
			w.Writes = append(w.Writes, way.Target)
		}
	}
	w.Writes, w.Ledgers = sorted(w.Writes), sorted(w.Ledgers)
	for entry, group := range groups(ways, entryOf) {
		w.Entries = append(w.Entries, Entry{Item{Symbol: entry}, chains(group)})
	}
	return w
}

func writerOf(w inventory.Way) inventory.Symbol { return w.Writer.Symbol }
func entryOf(w inventory.Way) inventory.Symbol  { return w.Entry.Symbol }

// chains returns the distinct chains of calls, as the file spells them.
func chains(ways []inventory.Way) []string {
	var all []string
	for _, way := range ways {
		var names []string
		for _, hop := range way.Chain {
			names = append(names, hop.Name)
		}
		all = append(all, strings.Join(names, " > "))
	}
	return sorted(all)
}

// sorted returns the distinct values in order, and never nil.
func sorted[T ~string](values []T) []T {
	return append([]T{}, slices.Compact(slices.Sorted(slices.Values(values)))...)
}

// groups yields the values by symbol, in order.
func groups[T any](values []T, key func(T) inventory.Symbol) func(func(inventory.Symbol, []T) bool) {
	bySymbol := make(map[inventory.Symbol][]T)
	for _, v := range values {
		bySymbol[key(v)] = append(bySymbol[key(v)], v)
	}
	return func(yield func(inventory.Symbol, []T) bool) {
		for _, symbol := range slices.Sorted(maps.Keys(bySymbol)) {
			if !yield(symbol, bySymbol[symbol]) {
				return
			}
		}
	}
}
