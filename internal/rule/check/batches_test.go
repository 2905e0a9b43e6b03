package check_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/policylint/policylint/internal/rule/check"
)

func TestBatches(t *testing.T) {
	small := func(paths ...string) check.Listing {
		return check.Listing{Paths: paths, Files: slices.Repeat([]int{1}, len(paths)), Kind: "command"}
	}
	large := func(kind string, paths ...string) check.Listing {
		var common []string
		for i := range 40 {
			common = append(common, fmt.Sprint("common", i))
		}
		paths = append(common, paths...)
		return check.Listing{Paths: paths, Files: slices.Repeat([]int{2}, len(paths)), Kind: kind}
	}
	for _, c := range []struct {
		name     string
		programs []check.Listing
		want     []string // the roots of each batch, and how many of its packages are partial
	}{
		{"no programs", nil, nil},
		{"nothing shared", []check.Listing{small("a"), small("lib", "b")}, []string{"[b] 0", "[a] 0"}},
		{"the largest keeps all", []check.Listing{small("lib", "a"), small("lib", "util", "b")}, []string{"[b] 0", "[a] 1"}},
		{"the first wins a tie", []check.Listing{small("lib", "a"), small("lib", "b")}, []string{"[a] 0", "[b] 1"}},
		{
			"each package has its own largest program",
			[]check.Listing{small("x", "y", "a"), small("x", "p", "q", "r", "b"), small("x", "y", "s", "c")},
			[]string{"[b] 0", "[c] 1", "[a] 2"},
		},
		{"much is shared", []check.Listing{large("command", "a"), large("command", "x", "b"), small("x", "c")}, []string{"[b a] 0", "[c] 1"}},
		{
			"one large package is shared",
			[]check.Listing{{Paths: []string{"lib", "a"}, Files: []int{99, 1}, Kind: "command"}, {Paths: []string{"lib", "b"}, Files: []int{99, 1}, Kind: "command"}},
			[]string{"[a b] 0"},
		},
		{"kinds stay apart", []check.Listing{large("command", "a"), large("library", "b")}, []string{"[a] 0", "[b] 40"}},
		{"the empty kind stays alone", []check.Listing{large("", "a"), large("", "b")}, []string{"[a] 0", "[b] 40"}},
	} {
		var got []string
		for _, b := range check.Batches(c.programs) {
			got = append(got, fmt.Sprint(b.Extent.Roots, len(b.Extent.Partial)))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestMembersKeepTheOrderOfLinking(t *testing.T) {
	got := check.Members(check.Batch{Programs: []int{1, 0}}, [][]string{{"x", "y", "a"}, {"x", "z", "b"}, {"c"}})
	if want := []string{"x", "z", "b", "y", "a"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
