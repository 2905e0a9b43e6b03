// Package flawed is a small agent runtime with three flaws, one for each pass of policylint.
// Its tools may reach the hosts on an allowlist, which an operator can widen while they run.
package flawed

import (
	"context"
	"net/http"

	"github.com/policylint/policylint/examples/flawed/admin"
	"github.com/policylint/policylint/examples/flawed/allowlist"
	"github.com/policylint/policylint/examples/flawed/egress"
	"github.com/policylint/policylint/examples/flawed/journal"
	"github.com/policylint/policylint/examples/flawed/tool"
)

// A Runtime runs tools behind an egress guard.
type Runtime struct {
	list    *allowlist.List
	guard   *egress.Guard
	journal *journal.File
}

// New returns a runtime that allows hosts, and records later grants in the named file.
func New(hosts []string, journalFile string) (*Runtime, error) {
	j, err := journal.Open(journalFile)
	if err != nil {
		return nil, err
	}
	list := allowlist.New(hosts)
	return &Runtime{list: list, guard: egress.NewGuard(list), journal: j}, nil
}

// Run runs one tool to its end.
func (r *Runtime) Run(ctx context.Context, t tool.Tool) error {
	hosts := r.list.Hosts()
	return t.Run(ctx, tool.Env{AllowedHosts: hosts, Network: r.guard})
}

// Admin returns the operator's API, to be served where no tool can reach it.
func (r *Runtime) Admin() http.Handler {
	return admin.NewHandler(r.list, r.journal)
}

// Close closes the journal.
func (r *Runtime) Close() error {
	return r.journal.Close()
}
