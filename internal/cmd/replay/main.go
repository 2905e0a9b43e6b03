// Replay shows what a change to the analysis does to real code. It keeps the
// lowered IR of modules in a folder, and reruns the analysis on what is kept.
//
// Usage:
//
//	replay keep [-name NAME] FOLDER MODULE...
//	replay run [flags] FOLDER [WORD...]
//
// Run analyses the kept modules whose name contains one of the words, or else
// all. What goes wrong in a module is printed with it, and fails nothing.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime/debug"
)

var errUsage = errors.New(`usage:
  replay keep [-name NAME] FOLDER MODULE...
  replay run [flags] FOLDER [WORD...]`)

func main() {
	debug.SetGCPercent(200) // as in the command
	if err := dispatch(os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "replay:", err)
		os.Exit(2)
	}
}

func dispatch(args []string, w io.Writer) error {
	if len(args) == 0 {
		return errUsage
	}
	flags := flag.NewFlagSet(args[0], flag.ExitOnError)
	switch args[0] {
	case "keep":
		return keepCommand(flags, args[1:], w)
	case "run":
		return runCommand(flags, args[1:], w)
	}
	return errUsage
}
