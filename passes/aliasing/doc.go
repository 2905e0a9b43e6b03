// Package aliasing defines the aliasing analyzer.
package aliasing

import "github.com/policylint/policylint/internal/engine"

const doc = "run the aliasing rules of policylint"

// Analyzer runs the rules of this package.
var Analyzer = engine.NewAnalyzer("aliasing", doc)
