// Package rule lists the rules and gives their help text.
package rule

import (
	"slices"

	"github.com/policylint/policylint/internal/rule/finding"
	"github.com/policylint/policylint/internal/text/suggest"
)

// The passes.
const (
	Aliasing    = "aliasing"
	MutableKey  = "mutablekey"
	LedgerOrder = "ledgerorder"
	Directives  = "directives" // not an analyzer: the command checks directives itself
	Inventory   = "inventory"  // nor is this: each host holds the roles against the reviewed inventory
)

// BadDirective is the id under which malformed and stale directives are reported.
const BadDirective = "bad-directive"

// InventoryDrift is the id under which differences from the reviewed inventory are reported.
const InventoryDrift = "inventory-drift"

// A Rule describes one kind of finding. Its page is docs/rules/ID.md.
type Rule struct {
	ID       string
	Pass     string
	Strict   Strictness
	Severity finding.Severity // a finding may have a lower one
}

// Strictness says what the strict setting does to a rule.
type Strictness uint8

const (
	Unchanged  Strictness = iota
	StrictMore            // it reports more
	StrictOnly            // it reports nothing otherwise
)

var all = []Rule{
	{"policy-shared", Aliasing, Unchanged, finding.SeverityHigh},
	{"policy-borrowed", Aliasing, Unchanged, finding.SeverityHigh},
	{"policy-mapped", Aliasing, Unchanged, finding.SeverityHigh},
	{"policy-inherited", Aliasing, Unchanged, finding.SeverityHigh},
	{"policy-file", Aliasing, Unchanged, finding.SeverityHigh},
	{"policy-served", Aliasing, Unchanged, finding.SeverityHigh},
	{"double-fetch", Aliasing, Unchanged, finding.SeverityHigh},
	{"key-fd", MutableKey, Unchanged, finding.SeverityHigh},
	{"key-pid", MutableKey, StrictMore, finding.SeverityHigh},
	{"key-cwd", MutableKey, Unchanged, finding.SeverityHigh},
	{"key-env", MutableKey, Unchanged, finding.SeverityHigh},
	{"key-name", MutableKey, Unchanged, finding.SeverityHigh},
	{"key-host", MutableKey, Unchanged, finding.SeverityHigh},
	{"ledger-late", LedgerOrder, Unchanged, finding.SeverityMedium},
	{"ledger-missing", LedgerOrder, StrictMore, finding.SeverityMedium},
	{"ledger-unchecked", LedgerOrder, Unchanged, finding.SeverityMedium},
	{"ledger-volatile", LedgerOrder, Unchanged, finding.SeverityMedium},
	{"ledger-mismatch", LedgerOrder, Unchanged, finding.SeverityMedium},
	{"early-resume", LedgerOrder, Unchanged, finding.SeverityHigh},
	{"partial-install", LedgerOrder, StrictMore, finding.SeverityHigh},
	{"fail-open", LedgerOrder, StrictMore, finding.SeverityHigh},
	{"swap-race", LedgerOrder, Unchanged, finding.SeverityMedium},
	{"filter-as-grant", LedgerOrder, StrictOnly, finding.SeverityMedium},
	{BadDirective, Directives, Unchanged, finding.SeverityMedium},
	{InventoryDrift, Inventory, Unchanged, finding.SeverityHigh},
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

// SeverityOf returns the severity of the rule id, or none if there is no such rule.
func SeverityOf(id string) finding.Severity {
	r, _ := Lookup(id)
	return r.Severity
}
