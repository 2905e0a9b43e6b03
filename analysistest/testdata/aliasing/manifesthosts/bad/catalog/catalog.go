package catalog

import (
	"context"
	"fmt"
	"net"
	"slices"
	"strings"

	"example.com/corpus/aliasing/manifesthosts/bad/spec"
)

type entry struct {
	impl    spec.Tool
	allowed []string
}

type Catalog struct {
	entries map[string]*entry
}

func New() *Catalog { return &Catalog{entries: map[string]*entry{}} }

func (c *Catalog) Register(t spec.Tool) error {
	m := t.Describe()
	endpoints := m.Endpoints
	for _, e := range endpoints {
		if !strings.HasSuffix(e, ".example.com") {
			return fmt.Errorf("%s asks for foreign endpoint %s", m.ID, e)
		}
	}
	c.entries[m.ID] = &entry{impl: t, allowed: endpoints} // want "policy-borrowed"
	return nil
}

func (c *Catalog) DialFor(ctx context.Context, id, addr string) (net.Conn, error) {
	host, _, err := net.SplitHostPort(addr)
	if err != nil {
		return nil, err
	}
	e := c.entries[id]
	if e == nil || !slices.Contains(e.allowed, host) {
		return nil, fmt.Errorf("%s may not reach %s", id, host)
	}
	return new(net.Dialer).DialContext(ctx, "tcp", addr)
}
