// Package ledgerorder defines an Analyzer that checks that no grant takes
// effect before it is durably recorded.
//
// An escalation must run record, widen, barrier, resume. For each change that
// may widen what is enforced while a tool runs, the analyzer proves that order
// on every path from the handler, loop or callback that makes it.
//
// The proofs are typestate explorations. They overapproximate the feasible
// paths, so a record that depends on a condition which they cannot follow is
// reported. They cover only the installs and entry points that were inferred,
// so a change that is not recognised as one goes unreported.
package ledgerorder

import (
	"github.com/policylint/policylint/internal/host/analyzer"
	"github.com/policylint/policylint/internal/rule/check"
)

const doc = `check that no grant takes effect before it is durably recorded

A change that may widen a sandbox's rules while a tool runs must come after a
record of it has been written, checked and synced, and before the tool is
released. A filter or a rule that fails to load must not leave the tool free.
Run "policylint explain RULE" for the reason and remedy of a rule.`

// Analyzer reports ledger-late, ledger-missing, ledger-unchecked, ledger-volatile,
// ledger-mismatch, swap-race, early-resume, partial-install, fail-open and filter-as-grant.
var Analyzer = analyzer.NewAnalyzer("ledgerorder", doc,
	check.NewRule(checkRecords, "ledger-late", "ledger-missing", "ledger-unchecked", "ledger-volatile", "ledger-mismatch", "swap-race"),
	check.NewRule(checkLostUpdates, "swap-race"),
	check.NewRule(checkEarlyResume, "early-resume"),
	check.NewRule(checkEarlyVerdicts, "early-resume"),
	check.NewRule(checkPartialInstall, "partial-install"),
	check.NewRule(checkFailedInstalls, "fail-open"),
	check.NewRule(checkSkippedChecks, "fail-open"),
	check.NewRule(checkFailedLoads, "fail-open"),
	check.NewRule(checkFilterAsGrant, "filter-as-grant"),
)
