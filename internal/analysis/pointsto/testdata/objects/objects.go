// Command objects compares pairs of references, and names the library calls behind interfaces.
package main

import (
	"maps"
	"os"
	"slices"
	"strings"
)

func alias[T any](p, q T) {}

type Rules struct {
	Hosts  []string
	Limits map[string][]int
}

func newRules(hosts []string) *Rules { return &Rules{Hosts: hosts} }
func defaults() *Rules               { return newRules(make([]string, 1)) }
func (r *Rules) hosts() []string     { return r.Hosts }
func (r *Rules) set(hosts []string)  { r.Hosts = hosts }

type box[T any] struct{ value T }

func newBox[T any](v T) *box[T] { return &box[T]{v} }

func cloning() {
	x, y := make([]string, 1), make([]string, 1)
	a, b := newRules(x), newRules(y)
	alias(a, b)         // want false
	alias(a.hosts(), x) // want true
	alias(a.hosts(), y) // want false

	c, d := defaults(), defaults()
	alias(c.Hosts, d.Hosts) // want false
	c.set(x)
	d.set(y)
	alias(c.Hosts, x) // want true
	alias(c.Hosts, y) // want false

	alias(newBox(a).value, a) // want true
	alias(newBox(b).value, a) // want false
}

func shallow(r *Rules) *Rules {
	c := *r
	return &c
}

func deep(r *Rules) *Rules {
	c := *r
	c.Hosts = slices.Clone(c.Hosts)
	c.Limits = maps.Clone(r.Limits)
	for k, v := range c.Limits {
		c.Limits[k] = slices.Clone(v)
	}
	return &c
}

func sometimesDeep(r *Rules, private bool) *Rules {
	c := *r
	if private {
		c.Hosts = slices.Clone(c.Hosts)
	}
	return &c
}

func strongUpdate() {
	r := &Rules{make([]string, 1), map[string][]int{"": make([]int, 1)}}
	alias(shallow(r), r)                         // want false
	alias(shallow(r).Hosts, r.Hosts)             // want true
	alias(deep(r).Hosts, r.Hosts)                // want false
	alias(deep(r).Limits[""], r.Limits[""])      // want false
	alias(sometimesDeep(r, true).Hosts, r.Hosts) // want true

	c := *r
	before := c.Hosts
	c.Hosts = make([]string, 1)
	alias(before, r.Hosts)  // want true
	alias(c.Hosts, r.Hosts) // want false

	d := *r
	lent := d.hosts()
	d.Hosts = make([]string, 1)
	alias(lent, r.Hosts) // want true
}

type syncer interface{ Sync() error }
type sizer interface{ Len() int }

type journal struct{ out syncer }

type memory struct{}

func (memory) Sync() error { return nil }

func calls[T any](result T) {}

func handles() {
	file, _ := os.Create("journal")
	j := &journal{file}
	calls(j.out.Sync()) // want os.File.Sync

	var own syncer = memory{}
	calls(own.Sync()) // want memory.Sync

	var text sizer = new(strings.Builder)
	calls(text.Len()) // want strings.Builder.Len

	remove := os.Remove
	calls(remove("journal")) // want os.Remove
}

func main() {
	cloning()
	strongUpdate()
	handles()
}
