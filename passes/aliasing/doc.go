// Package aliasing defines an Analyzer that checks that nothing which
// enforcement reads is writable by the tool, however many pointers away.
//
// It follows memory by allocation site, from the few values that cross to a
// tool, and descriptors and paths from where they are made to where a tool gets them.
//
// Points-to overapproximates the memory that a tool can reach. Paths are
// compared by how the program spells them, so a mount or a file whose path is
// only known at run time may be missed.
package aliasing

import (
	"github.com/policylint/policylint/internal/host/analyzer"
	"github.com/policylint/policylint/internal/rule/check"
)

const doc = `check that a tool cannot write what enforcement reads

A sandbox's rules must not be reachable by the tool that they confine: not
through a pointer, a mapping, a descriptor, a file or an API, and not by
rewriting an argument after it was checked. Run "policylint explain RULE" for
the reason and remedy of a rule.`

// Analyzer reports policy-shared, policy-borrowed, policy-mapped, policy-inherited, policy-file, policy-served and double-fetch.
var Analyzer = analyzer.NewAnalyzer("aliasing", doc,
	check.NewRule(checkShared, "policy-shared", "policy-mapped"),
	check.NewRule(checkBorrowed, "policy-borrowed"),
	check.NewRule(checkMapped, "policy-mapped"),
	check.NewRule(checkInherited, "policy-inherited"),
	check.NewRule(checkFile, "policy-file"),
	check.NewRule(checkServed, "policy-served"),
	check.NewRule(checkDoubleFetch, "double-fetch"),
	check.NewRule(checkGuestDoubleFetch, "double-fetch"),
)
