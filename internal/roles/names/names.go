// Package names reads identifiers and messages as English. No other package does.
//
// It matches the words of a name against short lists, and so errs both ways. Its
// answers are evidence for a role, and are weighed with what the code does.
package names

import (
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
)

// Of returns what the source calls the value of a step.
func Of(s *valueflow.Step) []string {
	if v := s.Value; v.Symbol != nil && !v.IsCall() {
		return []string{v.Name(), v.Symbol.Base()}
	}
	return []string{s.Value.Name()}
}

// Called returns the name of the function, method or func value that a call calls.
func Called(call *program.Value) string {
	if call.Symbol != nil {
		return call.Symbol.Base()
	}
	name := call.CalleeName()
	return name[strings.LastIndexByte(name, '.')+1:]
}
