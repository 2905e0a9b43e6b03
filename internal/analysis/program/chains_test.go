package program_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/testutil/programtest"
)

func TestACallbackIsCreditedToTheCallerThatHandsItOver(t *testing.T) {
	f := programtest.Load(t, "./testdata/chains")
	for name, want := range map[string]string{
		"direct":      "calls",
		"load":        "loads retry",
		"save":        "saves retry",
		"nested":      "nests locked retry",
		"branched":    "branches either retry",
		"repeated":    "repeats again",
		"store.flush": "binds retry",
		"kept":        "fire",
	} {
		fn := f.Func(t, name)
		var chains, reaching []string
		for chain := range fn.Chains() {
			var callers []string
			for _, call := range chain {
				callers = append(callers, call.Func().Name())
			}
			chains = append(chains, strings.Join(callers, " "))
		}
		if got := programtest.List(chains); got != want {
			t.Errorf("%s: got the chains %q, want %q", name, got, want)
		}
		for caller := range program.Reaching([]*program.Func{fn}) {
			reaching = append(reaching, caller.Name())
		}
		if got, want := programtest.List(reaching), programtest.List(append(strings.Fields(want), "main", fn.Name())); got != want {
			t.Errorf("%s is reached by %s, want %s", name, got, want)
		}
	}
}

func TestEachCallThatPassesACallbackOnRunsIt(t *testing.T) {
	f := programtest.Load(t, "./testdata/chains")
	sites := program.NewSites(f.Func(t, "branched").Returns...)
	var got []string
	for _, call := range f.Func(t, "retry").Callers {
		if sites.RunBy(call) {
			got = append(got, call.Func().Name())
		}
	}
	if want := []string{"either", "either"}; !slices.Equal(got, want) {
		t.Errorf("got the calls in %q, want those in %q", got, want)
	}
}
