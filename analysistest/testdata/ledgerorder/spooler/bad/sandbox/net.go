package sandbox

import (
	"context"
	"fmt"
	"net"
	"os"
	"strconv"
	"sync"

	"example.com/corpus/ledgerorder/spooler/bad/spool"
)

type Verdict string

const (
	Pass Verdict = "pass"
	Drop Verdict = "drop"
)

type Network struct {
	worker    string
	grants    *spool.Spool
	mu        sync.RWMutex
	endpoints map[string]struct{}
}

func NewNetwork(worker string, grantFile *os.File) *Network {
	return &Network{worker: worker, grants: spool.Start(grantFile), endpoints: map[string]struct{}{}}
}

func (n *Network) Judge(host string, port int) Verdict {
	n.mu.RLock()
	defer n.mu.RUnlock()
	if _, ok := n.endpoints[net.JoinHostPort(host, strconv.Itoa(port))]; ok {
		return Pass
	}
	return Drop
}

func (n *Network) Escalate(ctx context.Context, endpoint string) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	if err := n.grants.Submit(ctx, spool.Entry{Worker: n.worker, Endpoint: endpoint}); err != nil {
		return fmt.Errorf("escalate: %w", err)
	}
	n.endpoints[endpoint] = struct{}{} // want "ledger-volatile"
	return nil
}
