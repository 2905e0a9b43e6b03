// Package egress asks Cedar about each host.
package egress

import (
	"fmt"
	"net"
	"os"
	"sync"

	cedar "github.com/cedar-policy/cedar-go"
)

type Guard struct {
	mu       sync.Mutex
	policies *cedar.PolicySet
	journal  *os.File
}

func (g *Guard) Dial(host string) (net.Conn, error) {
	req := cedar.Request{Resource: cedar.NewEntityUID("Host", cedar.String(host))}
	if decision, _ := cedar.Authorize(g.policies, cedar.EntityMap{}, req); decision != cedar.Allow {
		return nil, fmt.Errorf("egress to %v denied", host)
	}
	return net.Dial("tcp", net.JoinHostPort(host, "443"))
}

// Grant widens what the running tool may reach.
func (g *Guard) Grant(host string) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	var p cedar.Policy
	if err := p.UnmarshalCedar(fmt.Appendf(nil, "permit(principal, action, resource == Host::%q);", host)); err != nil {
		return err
	}
	g.policies.Add(cedar.PolicyID(host), &p) // want ledger-missing
	return nil
}
