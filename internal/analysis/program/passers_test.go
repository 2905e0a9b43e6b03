package program_test

import (
	"testing"

	"github.com/policylint/policylint/internal/testutil/programtest"
)

func TestCallersPassingLeavesOutOnlyOtherStructs(t *testing.T) {
	f := programtest.Load(t, "./testdata/passers")
	want := map[string]string{
		"rule":  "byPointer, converted, inList, unknown",
		"event": "converted, other, unknown",
		"old":   "byPointer, converted, inList, other, unknown",
		"next":  "byPointer, converted, inList, other, unknown",
	}
	if len(f.Types) != len(want) {
		t.Fatalf("got %d types, want %d", len(f.Types), len(want))
	}
	for _, typ := range f.Types {
		calls, _ := f.Func(t, "keep").Params[0].CallersPassing(typ)
		var callers []string
		for _, call := range calls {
			callers = append(callers, call.Func().Name())
		}
		if got := programtest.List(callers); got != want[typ.Name()] {
			t.Errorf("%s: got the calls in %s, want those in %s", typ.Name(), got, want[typ.Name()])
		}
	}
}
