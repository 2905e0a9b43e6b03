// Package egress stands between the tools and the network.
package egress

import (
	"errors"
	"net/http"

	"github.com/policylint/policylint/examples/fixed/allowlist"
	"github.com/policylint/policylint/examples/fixed/settings"
)

// ErrDenied is the error for a request to a host that is not allowed.
var ErrDenied = errors.New("egress denied")

// A Guard is a transport that refuses the hosts that are not on its list.
type Guard struct {
	list *allowlist.List
	mode string // read once, before any tool can change the environment
}

// NewGuard returns a guard that enforces list.
func NewGuard(list *allowlist.List) *Guard {
	return &Guard{list: list, mode: settings.Mode()}
}

// RoundTrip sends req if its host is allowed.
func (g *Guard) RoundTrip(req *http.Request) (*http.Response, error) {
	if !g.permits(req.URL.Host) {
		return nil, ErrDenied
	}
	return http.DefaultTransport.RoundTrip(req)
}

func (g *Guard) permits(host string) bool {
	if g.mode == "observe" {
		return true
	}
	return g.list.Contains(host)
}
