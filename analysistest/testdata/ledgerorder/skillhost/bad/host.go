// Package skillhost runs assistant skills with a restricted dialer.
package skillhost

import (
	"context"
	"errors"
	"net"
	"net/http"
	"sync"
)

type DialFunc func(ctx context.Context, network, addr string) (net.Conn, error)

type Skill interface {
	Invoke(ctx context.Context, dial DialFunc, input string) (string, error)
}

var ErrBlocked = errors.New("destination is blocked")

type Host struct {
	mu      sync.RWMutex
	blocked map[string]struct{}
}

func New(blocked ...string) *Host {
	h := &Host{blocked: make(map[string]struct{})}
	for _, b := range blocked {
		h.blocked[b] = struct{}{}
	}
	return h
}

func (h *Host) dial(ctx context.Context, network, addr string) (net.Conn, error) {
	name, _, err := net.SplitHostPort(addr)
	if err != nil {
		return nil, err
	}
	h.mu.RLock()
	_, hit := h.blocked[name]
	h.mu.RUnlock()
	if hit {
		return nil, ErrBlocked
	}
	return new(net.Dialer).DialContext(ctx, network, addr)
}

func (h *Host) Run(ctx context.Context, s Skill, input string) (string, error) {
	return s.Invoke(ctx, h.dial, input)
}

// Routes mounts the operator API.
func (h *Host) Routes(mux *http.ServeMux) {
	mux.HandleFunc("DELETE /blocklist/{name}", func(w http.ResponseWriter, r *http.Request) {
		h.mu.Lock()
		delete(h.blocked, r.PathValue("name")) // want "ledger-missing"
		h.mu.Unlock()
		w.WriteHeader(http.StatusNoContent)
	})
}
