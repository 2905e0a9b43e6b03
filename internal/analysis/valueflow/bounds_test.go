package valueflow_test

import (
	"slices"
	"testing"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/testutil/programtest"
)

func TestShareVisitsAHelperLessAndLosesNoArgument(t *testing.T) {
	f := programtest.Link(t, "./testdata/bounds")
	g := valueflow.New(f.Program)
	for _, c := range []struct {
		fn     string
		share  bool
		visits int
	}{
		{"Quoted", false, 8},
		{"Quoted", true, 5},  // four calls apart, and the rest together
		{"Applied", true, 8}, // a helper that takes code is never shared
	} {
		visits := 0
		var texts []string
		g.Slice(valueflow.Query{Derive: true, Share: c.share, Visit: func(s *valueflow.Step) bool {
			if isText(s) && s.Frame != nil {
				visits++
			} else if isText(s) {
				texts = append(texts, s.Value.Text())
			}
			return true
		}}, argument(f.Func(t, c.fn).Returns[0], 0))
		if visits != c.visits {
			t.Errorf("%s, Share %t: the helper is visited %d times, want %d", c.fn, c.share, visits, c.visits)
		}
		if got, want := programtest.List(texts), "a, b, c, d, e, f, g, h"; got != want {
			t.Errorf("%s, Share %t: got the arguments %s, want %s", c.fn, c.share, got, want)
		}
	}
}

func TestLimitKeepsTheNearestSteps(t *testing.T) {
	f := programtest.Link(t, "./testdata/bounds")
	g := valueflow.New(f.Program)
	slice := func(limit int) (visited []*program.Value, complete bool) {
		complete = g.Slice(valueflow.Query{Derive: true, Limit: limit, Visit: func(s *valueflow.Step) bool {
			visited = append(visited, s.Value)
			return true
		}}, argument(f.Func(t, "Quoted").Returns[0], 0))
		return visited, complete
	}
	all, complete := slice(0)
	if !complete || len(all) < 16 {
		t.Fatalf("with no limit: %d steps, complete %t", len(all), complete)
	}
	for _, limit := range []int{1, len(all) - 1, len(all), len(all) + 1} {
		got, complete := slice(limit)
		if want := all[:min(limit, len(all))]; !slices.Equal(got, want) {
			t.Errorf("limit %d: got the steps %v, want %v", limit, got, want)
		}
		if want := limit >= len(all); complete != want {
			t.Errorf("limit %d of %d steps: complete is %t, want %t", limit, len(all), complete, want)
		}
	}
}
