package check_test

import (
	"slices"
	"testing"

	"github.com/policylint/policylint/internal/rule/check"
)

func TestBorrowed(t *testing.T) {
	for _, c := range []struct {
		name           string
		programs, want [][]string
	}{
		{"no programs", nil, nil},
		{"nothing shared", [][]string{{"a"}, {"lib", "b"}}, [][]string{nil, nil}},
		{"the largest keeps all", [][]string{{"lib", "a"}, {"lib", "util", "b"}}, [][]string{{"lib"}, nil}},
		{"the first wins a tie", [][]string{{"lib", "a"}, {"lib", "b"}}, [][]string{nil, {"lib"}}},
		{
			"each package has its own largest program",
			[][]string{{"x", "y", "a"}, {"x", "p", "q", "r", "b"}, {"x", "y", "s", "c"}},
			[][]string{{"x", "y"}, nil, {"x"}},
		},
	} {
		if got := check.Borrowed(c.programs); !slices.EqualFunc(got, c.want, slices.Equal) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
