// Policylint finds flaws in Go programs that confine tools: rules that a tool
// can rewrite or choose, and grants that take effect before they are recorded.
//
// Usage:
//
//	policylint [flags] [packages]
//	go vet -vettool=$(which policylint) [packages]
//
// Run "policylint help" for the other commands and the flags.
package main

import (
	"os"
	"runtime/debug"

	"github.com/policylint/policylint/internal/host/cli"
	"github.com/policylint/policylint/internal/host/vet"
)

func main() {
	if vet.Is(os.Args[1:]) {
		collectAt(400) // the process ends after one package
		vet.Main()
	}
	collectAt(200) // most of the heap is a linked program, which stays live to the end
	os.Exit(cli.Run(os.Args[1:], os.Stdout, os.Stderr))
}

// collectAt gives GOGC a default.
func collectAt(percent int) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(percent)
	}
}
