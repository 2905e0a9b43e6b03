package reviewed

import (
	"iter"
	"slices"

	"github.com/policylint/policylint/internal/roles/declared"
	"github.com/policylint/policylint/internal/roles/inventory"
)

// items yields each item with its role. A nil file has none.
func (f *File) items() iter.Seq2[string, Item] {
	return func(yield func(string, Item) bool) {
		if f == nil {
			return
		}
		more := each(yield, "decision", f.Decisions) && each(yield, "policy", f.Policy) && each(yield, "install", f.Writers)
		for _, w := range f.Writers {
			more = more && each(yield, "entry", w.Entries)
		}
		_ = more && each(yield, "ledger", f.Ledgers) && each(yield, "tool", f.Tools)
	}
}

func each[T listed](yield func(string, Item) bool, role string, list []T) bool {
	return !slices.ContainsFunc(list, func(entry T) bool { return !yield(role, entry.item()) })
}

// Symbols returns the symbols that must exist, each with the first of its roles. The file may be nil.
func (f *File) Symbols() map[inventory.Symbol]string {
	roles := make(map[inventory.Symbol]string)
	if f == nil {
		return roles
	}
	add := func(symbol inventory.Symbol, role string) {
		if roles[symbol] == "" {
			roles[symbol] = role
		}
	}
	for role, item := range f.items() {
		add(item.Symbol, role)
	}
	for _, w := range f.Writers {
		for _, ledger := range w.Ledgers {
			add(ledger, "ledger")
		}
	}
	return roles
}

// Corrections returns, by role, the symbols that the team declares or rejects, in the form that package declared takes.
func (f *File) Corrections() map[string][]string {
	roles := make(map[string][]string)
	add := func(role string, i Item) { roles[role] = append(roles[role], string(i.Symbol)) }
	for role, i := range f.items() {
		switch {
		case i.Declared:
			add(role, i)
		case i.Rejected && role != "entry":
			add(declared.Not+role, i)
		case !i.Rejected && role == "entry":
			add(declared.ListedEntry, i)
		}
	}
	for _, w := range f.Writers {
		for _, e := range w.Entries {
			if e.Rejected {
				add(declared.Not+declared.EntryOf(w.Symbol), e.Item)
			}
		}
	}
	return roles
}

// Lost returns, by role, the listed symbols that a program has but its inferred roles lack.
//
// Only those need declaring. To declare the rest would change what is made of them,
// since a declaration says less than the evidence does.
func (f *File) Lost(found inventory.Outline, has func(inventory.Symbol) bool) map[string][]string {
	roles := make(map[string][]string)
	add := func(role string, symbol inventory.Symbol) { roles[role] = append(roles[role], string(symbol)) }
	policy := index(f.Policy)
	for _, d := range f.Decisions {
		if d.Rejected || !has(d.Symbol) {
			continue
		}
		if !d.Declared && !slices.ContainsFunc(found.Decisions, func(g inventory.Decider) bool { return g.Symbol == d.Symbol }) {
			add("decision", d.Symbol)
		}
		for _, cell := range d.Reads {
			if item, ok := policy[cell]; !ok || item.isCorrection() {
				continue
			}
			if has(cell) && !slices.Contains(found.Policy, cell) {
				add("policy", cell)
			}
		}
	}
	for _, t := range f.Tools {
		child := inventory.Boundary{Symbol: t.Symbol, Kind: inventory.Child}
		if t.Kind != kind(child.Kind) || t.isCorrection() {
			continue
		}
		if has(t.Symbol) && !slices.Contains(found.Tools, child) {
			add(declared.Child, t.Symbol)
		}
	}
	return roles
}
