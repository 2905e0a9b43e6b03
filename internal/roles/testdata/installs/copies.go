package sandbox

import (
	"net/http"
	"slices"
)

type Values struct {
	allowed []string
	notes   []string
}

func (v Values) AllowHost(host string) bool { return slices.Contains(v.allowed, host) }

// Current is only ever read through a copy of its values.
type Current struct{ values Values }

func (c *Current) AllowHost(host string) bool { return c.values.AllowHost(host) }

func (c *Current) add(_ http.ResponseWriter, r *http.Request) {
	c.values.notes = append(c.values.notes, r.FormValue("why"))
	c.values.allowed = append(c.values.allowed, r.FormValue("host")) // want adds to Values.allowed
}
