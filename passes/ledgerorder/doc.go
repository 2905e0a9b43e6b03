// Package ledgerorder defines the ledgerorder analyzer.
package ledgerorder

import "github.com/policylint/policylint/internal/engine"

const doc = "run the ledgerorder rules of policylint"

// Analyzer runs the rules of this package.
var Analyzer = engine.NewAnalyzer("ledgerorder", doc)
