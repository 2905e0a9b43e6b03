//go:build golangci

// This is golangci-lint with the plugin linked in, as `golangci-lint custom` makes it,
// but from the module proxy rather than a clone.
//
// The build tag spares go vet and staticcheck minutes of work on its dependencies.
package main

import (
	"fmt"
	"os"
	"runtime"

	"github.com/golangci/golangci-lint/v2/pkg/commands"
	"github.com/golangci/golangci-lint/v2/pkg/exitcodes"

	_ "github.com/policylint/policylint/hosttest/idle" // for the benchmark
	_ "github.com/policylint/policylint/plugin"
)

func main() {
	// With this version the cache is keyed by the executable, so a rebuilt plugin gets no stale results.
	if err := commands.Execute(commands.BuildInfo{Version: "(devel)", GoVersion: runtime.Version()}); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(exitcodes.Failure)
	}
}
