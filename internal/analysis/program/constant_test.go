package program_test

import (
	"fmt"
	"testing"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/testutil/programtest"
)

func TestInts(t *testing.T) { expectInts(t, programtest.Load(t, "./testdata/constants")) }

func expectInts(t *testing.T, f *programtest.Fixture) {
	t.Helper()
	f.Expect(t, "ints", func(probe *program.Value) string {
		values, complete := f.Ints(probe.Args[0], nil)
		if !complete {
			return fmt.Sprint(values, " and others")
		}
		return fmt.Sprint(values)
	})
}
