// Package revisions serves the control API of a build sandbox's SOCKS relay.
package revisions

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"slices"
	"sync"
	"time"
)

type Relay struct {
	mu       sync.RWMutex
	sandbox  string
	targets  []string
	auditLog *os.File
}

func NewRelay(sandbox, auditPath string) (*Relay, error) {
	f, err := os.OpenFile(auditPath, os.O_APPEND|os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	return &Relay{sandbox: sandbox, auditLog: f}, nil
}

func (r *Relay) DialForSandbox(host, port string) (net.Conn, error) {
	r.mu.RLock()
	ok := slices.Contains(r.targets, host)
	r.mu.RUnlock()
	if !ok {
		return nil, errors.New("connection not allowed by ruleset")
	}
	return net.Dial("tcp", net.JoinHostPort(host, port))
}

func (r *Relay) recordGrant() error {
	_, err := fmt.Fprintf(r.auditLog, "%s sandbox=%s action=grant\n", time.Now().UTC().Format(time.RFC3339), r.sandbox)
	if err != nil {
		return err
	}
	return r.auditLog.Sync()
}

func (r *Relay) HandleTarget(w http.ResponseWriter, req *http.Request) {
	target := req.PostFormValue("target")
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := r.recordGrant(); err != nil {
		http.Error(w, "audit unavailable", http.StatusServiceUnavailable)
		return
	}
	r.targets = append(r.targets, target) // want "ledger-mismatch"
	w.WriteHeader(http.StatusNoContent)
}
