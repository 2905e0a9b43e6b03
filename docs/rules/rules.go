// Package rules embeds the rule pages, so that the binary explains a rule in the words of the manual.
package rules

import "embed"

// Pages holds ID.md for each rule.
//
//go:embed *.md
var Pages embed.FS
