// Package dryrun edits a tool's egress list, with a preview mode.
package dryrun

import (
	"fmt"
	"io"
	"net/url"
	"slices"
	"sync"
)

type Ledger interface {
	Write(tool, host string) error
	Has(tool, host string) (bool, error)
}

type Egress struct {
	tool   string
	ledger Ledger
	mu     sync.Mutex
	hosts  []string
}

func For(tool string, l Ledger) *Egress { return &Egress{tool: tool, ledger: l} }

func (e *Egress) Filter(u *url.URL) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if slices.Index(e.hosts, u.Hostname()) < 0 {
		return fmt.Errorf("egress: %s refused", u.Hostname())
	}
	return nil
}

// WasGranted tells an auditor whether someone gave the tool this host.
func (e *Egress) WasGranted(host string) (bool, error) {
	return e.ledger.Has(e.tool, host)
}

func (e *Egress) Allow(out io.Writer, host string, preview bool) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if !preview {
		if err := e.ledger.Write(e.tool, host); err != nil {
			return err
		}
	}
	fmt.Fprintf(out, "%s: + %s\n", e.tool, host)
	if !preview {
		e.hosts = append(e.hosts, host)
	}
	return nil
}
