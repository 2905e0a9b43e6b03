// Package vet makes the command a tool for go vet -vettool.
//
// It leaves the protocol to unitchecker, and closes three gaps through which
// the go command's cache would hide a finding:
//
//   - The cache key covers neither the config nor the plan, so the tool's id does.
//   - It does not say whether a package was vetted or only needed by another,
//     so first-party packages are always vetted, unless the plan leaves them to an importer.
//   - An analyzer's error is printed once and then cached as success,
//     so errors are reported as diagnostics.
package vet

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"sync"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/policylint/policylint/internal/host/analyzer"
	"github.com/policylint/policylint/internal/host/suite"
)

const (
	versionFlag = "-V=full"
	listFlags   = "-flags"
)

// Is reports whether args, which leave out the program's name, come from go vet.
func Is(args []string) bool {
	if slices.Equal(args, []string{versionFlag}) || slices.Equal(args, []string{listFlags}) {
		return true
	}
	return len(args) > 0 && isUnit(args[len(args)-1])
}

// Main answers the request in os.Args, for which Is holds, and exits.
func Main() {
	settings := new(analyzer.Settings)
	switch last := os.Args[len(os.Args)-1]; last {
	case versionFlag:
		id, err := toolID()
		exitOn(err)
		fmt.Printf("policylint version devel buildID=%x\n", id)
		os.Exit(0)
	case listFlags:
	default:
		deferred, err := prepare(last)
		exitOn(err)
		settings.Defers = func(string) bool { return deferred }
	}

	flag.BoolVar(&settings.Strict, "strict", false, "add the strict checks")
	flag.BoolVar(&settings.Tests, "tests", false, "analyse test files too")
	settings.Levels.AddFlags(flag.CommandLine)
	passes := analyzer.Bind(settings, suite.Analyzers())
	reportErrors(passes)
	unitchecker.Main(passes...)
}

func exitOn(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "policylint:", err)
		os.Exit(2)
	}
}

// reportErrors makes passes report the error that they share as one diagnostic.
func reportErrors(passes []*analysis.Analyzer) {
	var once sync.Once
	for _, a := range passes {
		run := a.Run
		a.Run = func(pass *analysis.Pass) (any, error) {
			result, err := run(pass)
			if err != nil {
				once.Do(func() {
					pass.Report(analysis.Diagnostic{
						Pos:      pass.Files[0].Package,
						Category: "incomplete",
						Message:  fmt.Sprintf("the analysis of %s is incomplete: %v", pass.Pkg.Path(), err),
					})
				})
			}
			return result, nil
		}
	}
}
