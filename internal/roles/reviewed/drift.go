package reviewed

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/inventory"
	"github.com/policylint/policylint/internal/text/suggest"
)

// A Drift is one place where the code has moved away from the file.
type Drift struct {
	Symbol  inventory.Symbol
	Pos     ir.Position // zero if the symbol is gone
	Message string
}

// Remedy says what to do about any drift.
const Remedy = `If the change is meant, run "policylint inventory -write FILE" and have the diff reviewed. Mark a wrong item with "rejected: true".`

// A comparison holds a file against the code.
type comparison struct {
	Survey
	moves
	writers map[inventory.Symbol]Writer // as listed
	found   map[inventory.Symbol]Writer // as they are now
	drifts  []Drift
}

func (f *File) compare(s Survey) *comparison {
	now := s.file()
	return &comparison{Survey: s, moves: f.movesTo(now, s), writers: index(f.Writers), found: index(now.Writers)}
}

// Drift returns where the code has moved away from the file.
func (f *File) Drift(s Survey) []Drift {
	c := f.compare(s)
	symbols, moved := f.Symbols(), c.targets()
	for _, symbol := range slices.Sorted(maps.Keys(symbols)) {
		if s.isGone(symbol) && !moved[symbol] {
			c.add(inventory.Function{Symbol: symbol}, "the %s %s is gone%s", nouns[symbols[symbol]], symbol, s.Symbols.Hint(symbol))
		}
	}
	c.decisions(index(f.Decisions))
	owned := func(way inventory.Way) inventory.Symbol {
		if w, ok := c.owner(way); ok {
			return w.Symbol
		}
		return way.Writer.Symbol
	}
	for symbol, ways := range groups(s.Ways, owned) {
		if w, ok := c.writers[symbol]; !ok {
			c.newWriter(writerFrom(symbol, ways), ways[0].Writer)
		} else if !w.Rejected {
			c.targetsOf(w, ways)
			c.entriesOf(w, ways)
		}
	}
	return c.drifts
}

var nouns = map[string]string{
	"decision": "decision", "policy": "policy", "install": "writer", "entry": "entry point", "ledger": "ledger", "tool": "tool boundary",
}

// Hint names the symbol that is most like one that does not exist, as a clause to end a message with.
func (s Symbols) Hint(absent inventory.Symbol) string {
	var alike []string
	for symbol := range s {
		if isLike(absent, symbol) {
			alike = append(alike, string(symbol))
		}
	}
	if len(alike) == 0 {
		return ""
	}
	slices.Sort(alike)
	return "; the nearest symbol is " + suggest.Nearest(string(absent), alike)
}

// isLike reports whether one symbol may be a slip for another: they share the package, or the last name.
func isLike(a, b inventory.Symbol) bool { return a.Base() == b.Base() || a.Package() == b.Package() }

func (c *comparison) add(at inventory.Function, format string, args ...any) {
	c.drifts = append(c.drifts, Drift{at.Symbol, at.Pos, fmt.Sprintf(format, args...)})
}

func (c *comparison) decisions(listed map[inventory.Symbol]Decision) {
	now := c.file().Decisions
	for _, d := range now {
		at := c.Decisions[slices.IndexFunc(c.Decisions, func(found inventory.Decider) bool { return found.Symbol == d.Symbol })].Function
		old, ok := listed[c.listed(d.Symbol)]
		switch {
		case !ok && !c.isPartOf(listed, d):
			c.add(at, "new decision %s%s is not in the inventory", d.Symbol.Short(), clause(", which reads %s,", d.Reads))
		case !ok || old.Rejected:
		case len(old.Reads) > 0 && !readsPolicy(d, now):
			c.add(at, "the decision %s no longer reads any policy; the inventory says that it reads %s", d.Symbol.Short(), list(old.Reads))
		case len(old.Users) > 0 && len(d.Users) == 0 && c.IsWhole:
			c.add(at, "the decision %s is no longer used; the inventory says that it is used by %s", d.Symbol.Short(), list(old.Users))
		}
	}
}

// isPartOf reports whether d has only been split off listed decisions: they alone use it, and they read all that it reads.
func (c *comparison) isPartOf(listed map[inventory.Symbol]Decision, d Decision) bool {
	var reads []inventory.Symbol
	for _, user := range d.Users {
		whole, ok := listed[c.listed(user)]
		if !ok || whole.Rejected {
			return false
		}
		reads = append(reads, whole.Reads...)
	}
	return len(d.Users) > 0 && !slices.ContainsFunc(d.Reads, func(cell inventory.Symbol) bool { return !slices.Contains(reads, c.listed(cell)) })
}

// readsPolicy reports whether d reads policy, itself or through another of the decisions.
func readsPolicy(d Decision, all []Decision) bool {
	return slices.ContainsFunc(all, func(part Decision) bool {
		return len(part.Reads) > 0 && (part.Symbol == d.Symbol || slices.Contains(part.Users, d.Symbol))
	})
}

func (c *comparison) newWriter(w Writer, at inventory.Function) {
	var entries []inventory.Symbol
	for _, e := range w.Entries {
		entries = append(entries, e.Symbol)
	}
	c.add(at, "new writer %s%s is not in the inventory; it is reached from %s", w.Symbol.Short(), clause(" of %s", w.Writes), list(entries))
}

// targetsOf reports a writer that writes more than is listed. Like the ways, the targets are counted, so that a rename is no drift.
func (c *comparison) targetsOf(w Writer, ways []inventory.Way) {
	if len(writerFrom(w.Symbol, ways).Writes) <= len(w.Writes) || w.Declared {
		return
	}
	for _, way := range ways {
		if way.Target != "" && !slices.Contains(w.Writes, c.target(way)) {
			c.add(way.Writer, "the writer %s now also writes %s, which the inventory does not list", w.Symbol.Short(), list([]string{way.Target}))
			return
		}
	}
}

func (c *comparison) entriesOf(w Writer, ways []inventory.Way) {
	listed := index(w.Entries)
	spare := make(map[inventory.Symbol]int) // the listed ways that an entry point no longer has
	for _, e := range w.Entries {
		spare[e.Symbol] = len(e.Ways)
	}
	for symbol, group := range groups(ways, entryOf) {
		spare[c.listed(symbol)] -= len(chains(group))
	}
	for symbol, group := range groups(ways, entryOf) {
		at, now := group[0].Entry, chains(group)
		if e, ok := listed[c.listed(symbol)]; ok {
			if added := slices.DeleteFunc(now, func(chain string) bool { return slices.Contains(e.Ways, chain) }); spare[e.Symbol] < 0 && e.Ways != nil && !e.Rejected {
				c.add(at, "new way from %s to the writer %s is not in the inventory: %s", symbol.Short(), w.Symbol.Short(), list(added))
			}
			continue
		}
		// A loop or a literal that has become a function of its own takes over the ways of the entry point that uses it.
		if i := slices.IndexFunc(at.Users, func(user inventory.Symbol) bool { return spare[c.listed(user)] >= len(now) }); i >= 0 {
			spare[c.listed(at.Users[i])] -= len(now)
			continue
		}
		c.add(at, "new entry point %s reaches the writer %s, and is not in the inventory", symbol.Short(), w.Symbol.Short())
	}
}

// clause words a list, unless it is empty.
func clause[T ~string](format string, items []T) string {
	if len(items) == 0 {
		return ""
	}
	return fmt.Sprintf(format, list(items))
}

// list spells out the first few items, without their import paths.
func list[T ~string](items []T) string {
	const shown = 4
	var names []string
	for _, item := range items[:min(len(items), shown)] {
		names = append(names, inventory.Symbol(item).Short())
	}
	if more := len(items) - shown; more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), more)
	}
	return strings.Join(names, ", ")
}
