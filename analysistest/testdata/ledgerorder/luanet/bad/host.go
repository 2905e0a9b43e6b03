package luanet

import (
	"context"
	"log/slog"
	"net"
	"slices"
	"sync"

	lua "github.com/yuin/gopher-lua"
)

type GrantStore interface {
	SaveGrant(ctx context.Context, script, domain string) error
}

type Host struct {
	store   GrantStore
	mu      sync.Mutex
	domains map[string][]string
}

func NewHost(s GrantStore) *Host {
	return &Host{store: s, domains: make(map[string][]string)}
}

func (h *Host) reachable(script, domain string) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Contains(h.domains[script], domain)
}

func (h *Host) Run(script, source string) error {
	L := lua.NewState(lua.Options{SkipOpenLibs: true})
	defer L.Close()
	L.Register("ping", func(L *lua.LState) int {
		domain := L.CheckString(1)
		if !h.reachable(script, domain) {
			L.RaiseError("%s is not permitted", domain)
			return 0
		}
		c, err := net.Dial("tcp", net.JoinHostPort(domain, "443"))
		if err == nil {
			c.Close()
		}
		L.Push(lua.LBool(err == nil))
		return 1
	})
	return L.DoString(source)
}

// ApproveDomain is called when the user accepts a script's prompt.
func (h *Host) ApproveDomain(ctx context.Context, script, domain string) {
	go func() {
		if err := h.store.SaveGrant(context.WithoutCancel(ctx), script, domain); err != nil {
			slog.Error("saving grant", "script", script, "err", err)
		}
	}()
	h.mu.Lock()
	defer h.mu.Unlock()
	h.domains[script] = append(h.domains[script], domain) // want "ledger-late"
}
