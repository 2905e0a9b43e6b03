// Package mutablekey defines the mutablekey analyzer.
package mutablekey

import "github.com/policylint/policylint/internal/engine"

const doc = "run the mutablekey rules of policylint"

// Analyzer runs the rules of this package.
var Analyzer = engine.NewAnalyzer("mutablekey", doc)
