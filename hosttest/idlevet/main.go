// Idlevet is the idle analyzer as a tool for go vet, for the benchmark.
package main

import (
	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/policylint/policylint/hosttest/idle"
)

func main() { unitchecker.Main(idle.Analyzer) }
