// Package approver rules on the fetches that sandboxed shells ask for.
package approver

import (
	"encoding/json"
	"io"
	"net/url"
	"path/filepath"
	"slices"
)

type fetchRequest struct {
	URL string `json:"url"`
	Cwd string `json:"cwd"`
}

type ticket struct {
	scope  string
	target *url.URL
	answer chan bool
}

type Policy struct {
	Domains []string
}

type EgressApprover struct {
	queue chan ticket
}

// Start takes one policy for each repository checkout.
func Start(policies map[string]Policy) *EgressApprover {
	a := &EgressApprover{queue: make(chan ticket)}
	go func() {
		for t := range a.queue {
			policy := policies[t.scope] // want "key-cwd"
			t.answer <- slices.Contains(policy.Domains, t.target.Hostname())
		}
	}()
	return a
}

// Shell is a sandbox that the operator opened on a checkout.
type Shell struct {
	Checkout string
	Socket   io.ReadWriter
}

func (a *EgressApprover) Serve(sh Shell) error {
	dec, enc := json.NewDecoder(sh.Socket), json.NewEncoder(sh.Socket)
	for {
		var req fetchRequest
		if err := dec.Decode(&req); err != nil {
			return err
		}
		target, err := url.Parse(req.URL)
		if err != nil {
			return err
		}
		answer := make(chan bool, 1)
		a.queue <- ticket{filepath.Clean(req.Cwd), target, answer}
		if err := enc.Encode(map[string]bool{"allow": <-answer}); err != nil {
			return err
		}
	}
}
