// Package netrules holds the outbound rules of an agent session.
package netrules

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
)

type Set struct {
	Suffixes []string
	TLSOnly  bool
}

func (s *Set) Clone() *Set {
	return &Set{Suffixes: slices.Clone(s.Suffixes), TLSOnly: s.TLSOnly}
}

// Transport applies a Set to every request.
type Transport struct {
	Rules *Set
	Next  http.RoundTripper
}

func (t *Transport) RoundTrip(req *http.Request) (*http.Response, error) {
	if t.Rules.TLSOnly && req.URL.Scheme != "https" {
		return nil, fmt.Errorf("plaintext request to %s refused", req.URL.Host)
	}
	for _, suffix := range t.Rules.Suffixes {
		if strings.HasSuffix("."+req.URL.Hostname(), suffix) {
			return t.Next.RoundTrip(req)
		}
	}
	return nil, fmt.Errorf("%s is not on the allowlist", req.URL.Hostname())
}
