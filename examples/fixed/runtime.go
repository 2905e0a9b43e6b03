// Package fixed is the runtime of ../flawed with its three flaws mended.
// Its tools may reach the hosts on an allowlist, which an operator can widen while they run.
package fixed

import (
	"context"
	"net/http"

	"github.com/policylint/policylint/examples/fixed/admin"
	"github.com/policylint/policylint/examples/fixed/allowlist"
	"github.com/policylint/policylint/examples/fixed/egress"
	"github.com/policylint/policylint/examples/fixed/journal"
	"github.com/policylint/policylint/examples/fixed/tool"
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
