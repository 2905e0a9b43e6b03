package typestate

import (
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

// outcomeOf returns the result of a call whose error v takes out of it, as in db.Create(row).Error, or nil.
func (e *Explorer[S]) outcomeOf(v *program.Value) *program.Value {
	if !v.Type.IsError() {
		return nil
	}
	read, _ := v.Source()
	if read.Op == ir.Load {
		read = read.Args[0]
	}
	if !readsOutcome(read) {
		return nil
	}
	if place := e.Graph.PlaceOf(read.Args[0]); place.Root.IsCall() {
		return place.Root
	}
	return nil
}

func readsOutcome(v *program.Value) bool {
	return v.Symbol != nil && len(v.Args) > 0 && v.Symbol.Row(model.ErrorOf) != nil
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
