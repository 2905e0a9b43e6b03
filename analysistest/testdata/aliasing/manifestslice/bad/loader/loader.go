package loader

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"

	"example.com/corpus/aliasing/manifestslice/bad/spec"
)

type grant struct {
	owner   string
	domains []string
}

func (g *grant) get(raw string) ([]byte, error) {
	u, err := url.Parse(raw)
	if err != nil {
		return nil, err
	}
	if !slices.Contains(g.domains, u.Hostname()) {
		return nil, fmt.Errorf("%s: access to %s denied", g.owner, u.Hostname())
	}
	resp, err := http.Get(raw)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	return io.ReadAll(resp.Body)
}

type Loader struct {
	// Confirm asks the user a yes-or-no question.
	Confirm func(question string) bool
}

func (l *Loader) Load(p spec.Plugin) error {
	m := p.Manifest()
	g := &grant{owner: m.ID}
	g.domains = m.Needs.Domains // want "policy-borrowed"
	if !l.Confirm(fmt.Sprintf("Let %s %s contact %v?", m.ID, m.Version, g.domains)) {
		return fmt.Errorf("%s was not approved", m.ID)
	}
	return p.Start(g.get)
}
