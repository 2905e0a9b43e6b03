// Package rule lists the rules and gives their help text.
package rule

import (
	"slices"

	"github.com/policylint/policylint/internal/text/suggest"
)

// The passes.
const (
	Aliasing    = "aliasing"
	MutableKey  = "mutablekey"
	LedgerOrder = "ledgerorder"
	Directives  = "directives" // not an analyzer: the command checks directives itself
)

// BadDirective is the id under which malformed and stale directives are reported.
const BadDirective = "bad-directive"

// A Rule describes one kind of finding. Its page is docs/rules/ID.md.
type Rule struct {
	ID     string
	Pass   string
	Strict Strictness
}

// Strictness says what the strict setting does to a rule.
type Strictness uint8

const (
	Unchanged  Strictness = iota
	StrictMore            // it reports more
	StrictOnly            // it reports nothing otherwise
)

var all = []Rule{
	{"policy-shared", Aliasing, Unchanged},
	{"policy-borrowed", Aliasing, Unchanged},
	{"policy-mapped", Aliasing, Unchanged},
	{"policy-inherited", Aliasing, Unchanged},
	{"policy-file", Aliasing, Unchanged},
	{"double-fetch", Aliasing, Unchanged},
	{"key-fd", MutableKey, Unchanged},
	{"key-pid", MutableKey, StrictMore},
	{"key-cwd", MutableKey, Unchanged},
	{"key-env", MutableKey, Unchanged},
	{"key-name", MutableKey, Unchanged},
	{"ledger-late", LedgerOrder, Unchanged},
	{"ledger-missing", LedgerOrder, StrictMore},
	{"ledger-unchecked", LedgerOrder, Unchanged},
	{"ledger-volatile", LedgerOrder, Unchanged},
	{"ledger-mismatch", LedgerOrder, Unchanged},
	{"early-resume", LedgerOrder, Unchanged},
	{"partial-install", LedgerOrder, StrictMore},
	{"swap-race", LedgerOrder, Unchanged},
	{"filter-as-grant", LedgerOrder, StrictOnly},
	{BadDirective, Directives, Unchanged},
}

// All returns the rules, grouped by pass.
func All() []Rule { return slices.Clone(all) }

// IDs returns the id of every rule, in the order of All.
func IDs() []string {
	ids := make([]string, len(all))
	for i, r := range all {
		ids[i] = r.ID
	}
	return ids
}

// Lookup returns the rule with the given id. Its error names the nearest id.
func Lookup(id string) (Rule, error) {
	i := slices.IndexFunc(all, func(r Rule) bool { return r.ID == id })
	if i < 0 {
		return Rule{}, suggest.Unknown("rule", id, IDs())
	}
	return all[i], nil
}

// PassOf returns the pass that reports the rule id, or "" if there is no such rule.
func PassOf(id string) string {
	r, _ := Lookup(id)
	return r.Pass
}
