// Package screen filters the requests that leave a sandbox.
package screen

import (
	"fmt"
	"log/slog"
	"net/http"
	"regexp"
)

// Verdict is what happens to a request.
type Verdict int

// The verdicts.
const (
	Stop Verdict = iota
	Proceed
)

// Clause gives a verdict to the hosts that match an expression.
type Clause struct {
	Expr    string
	Verdict Verdict
}

// SandboxTransport applies the first clause that matches.
type SandboxTransport struct {
	Clauses []Clause
	Next    http.RoundTripper
}

func (t *SandboxTransport) evaluate(host string) (Verdict, error) {
	for i, c := range t.Clauses {
		hit, err := regexp.MatchString(c.Expr, host)
		if err != nil {
			return Stop, fmt.Errorf("clause %d: %w", i, err)
		}
		if hit {
			return c.Verdict, nil
		}
	}
	return Stop, nil
}

// RoundTrip implements http.RoundTripper.
func (t *SandboxTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	verdict, err := t.evaluate(req.URL.Hostname()) // want "fail-open"
	switch {
	case err != nil:
		slog.Error("clauses could not be evaluated", "err", err)
	case verdict == Stop:
		return nil, fmt.Errorf("%s is not permitted", req.URL.Hostname())
	}
	return t.Next.RoundTrip(req)
}
