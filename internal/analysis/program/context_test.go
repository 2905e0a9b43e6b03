package program_test

import (
	"testing"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/testutil/programtest"
)

func TestContextsTellDataApart(t *testing.T) {
	f := programtest.Link(t, "./testdata/contexts")
	for _, c := range []struct {
		from, to string
		want     int
	}{{"forward", "store", 1}, {"derive", "store", 2}, {"swap", "store", 2}, {"recurse", "recurse", 5}} {
		seen, got := map[program.Context]bool{}, 0
		var descend func(*program.Func, *program.Frame)
		descend = func(fn *program.Func, caller *program.Frame) {
			for _, v := range fn.Values {
				for _, callee := range v.Callees() {
					frame := f.Enter(caller, v, callee)
					if seen[frame.Context()] {
						continue
					}
					seen[frame.Context()] = true
					if callee.Name() == c.to {
						got++
					}
					descend(callee, frame)
				}
			}
		}
		if descend(f.Func(t, c.from), nil); got != c.want {
			t.Errorf("from %s: %d contexts of %s, want %d", c.from, got, c.to, c.want)
		}
	}
}
