package typestate

import (
	"cmp"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// statusIndex returns which result tells success from failure, or -1.
func statusIndex(results []*program.Type) int {
	last := len(results) - 1
	if last >= 0 && results[last].IsStatus() {
		return last
	}
	if i := slices.IndexFunc(results, func(t *program.Type) bool { return t.Kind == ir.Bool }); i >= 0 {
		return i
	}
	if last == 0 {
		return 0
	}
	return -1
}

// CanFail reports whether a call has a result by which it reports failure.
func CanFail(call *program.Value) bool {
	results := call.ResultTypes()
	i := statusIndex(results)
	return i >= 0 && (results[i].IsStatus() || results[i].In(model.Outcome))
}

// outcomeOf returns the call whose outcome holds the error v, as in db.Create(row).Error, or nil.
func (e *Explorer[S]) outcomeOf(v *program.Value) *program.Value {
	if !v.Type.IsError() {
		return nil
	}
	read, _ := v.Source()
	if read.Op == ir.Load {
		read = read.Args[0]
	}
	if hasOutcomeAndError(read) {
		return read
	}
	if read.Symbol == nil || len(read.Args) == 0 || read.Symbol.Row(model.ErrorOf) == nil {
		return nil
	}
	outcome := read.Args[0]
	if read.IsCall() {
		outcome = cmp.Or(read.Operand(read.Symbol.Row(model.ErrorOf).Subject), outcome)
	}
	if root, _ := e.Graph.PlaceOf(outcome).Root.Source(); root.IsCall() && (root.Type.Kind != ir.Tuple || hasOutcomeAndError(root)) {
		return root
	}
	return nil
}

// hasOutcomeAndError reports whether a call returns its error both by itself and within an outcome, so that either may be tested.
func hasOutcomeAndError(v *program.Value) bool {
	return v.IsCall() && v.Type.Kind == ir.Tuple && len(v.Type.Parts) == 2 && v.Type.Parts[0].In(model.Outcome) && v.Type.Parts[1].IsError()
}

func (e *Explorer[S]) status(ret *program.Value, fs facts) Truth {
	if i := statusIndex(ret.Func().Results); i >= 0 {
		return e.truth(ret.Args[i], fs)
	}
	return Unknown
}

// flagIndex returns the boolean among results that end in an error, or -1.
func flagIndex(results []*program.Type) int {
	if len(results) < 2 || !results[len(results)-1].IsError() {
		return -1
	}
	return slices.IndexFunc(results, func(t *program.Type) bool { return t.Kind == ir.Bool })
}

// flags holds the two values that an Outcome's flag may point to, so that equal flags are equal pointers.
var flags = [2]Truth{Zero, NonZero}

func (e *Explorer[S]) flag(ret *program.Value, fs facts) *Truth {
	if i := flagIndex(ret.Func().Results); i >= 0 {
		if known := slices.Index(flags[:], e.truth(ret.Args[i], fs)); known >= 0 {
			return &flags[known]
		}
	}
	return nil
}
