// Package mutablekey defines an Analyzer that checks that no decision is keyed
// by a name that the tool can change.
//
// Runtimes use pids and descriptors everywhere, nearly always harmlessly. The
// analyzer slices back from the verdicts to the lookups and comparisons that
// select the rules, select a cached verdict or override the verdict, and reports
// those whose key has the label of a mutable name. Labels flow by data alone, for
// each field apart, and a number passes only through libraries that convert it.
//
// The slices are bounded, and leave out set-up code and what libraries do with
// a value. The analyzer thus underapproximates the keys that reach a verdict.
// Where only the name of a variable or field says that an integer is a pid or
// a descriptor, it can also report one that is not.
package mutablekey

import (
	"github.com/policylint/policylint/internal/host/analyzer"
	"github.com/policylint/policylint/internal/rule/check"
)

const doc = `check that no decision is keyed by a name that the tool can change

A descriptor number, pid, working directory, environment variable or process
name must not select a sandbox's rules, select a cached verdict or override a
verdict, and the destination that is judged must be the one that is dialled.
Run "policylint explain RULE" for the reason and remedy of a rule.`

// Analyzer reports key-fd, key-pid, key-cwd, key-env, key-name and key-host.
var Analyzer = analyzer.NewAnalyzer("mutablekey", doc,
	check.NewRule(checkKeys, "key-fd", "key-pid", "key-cwd", "key-env", "key-name"),
	check.NewRule(checkHost, "key-host"),
)
