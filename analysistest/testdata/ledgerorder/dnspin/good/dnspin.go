// Package dnspin is the resolver of a sandbox; it pins the answers for allowed names.
package dnspin

import (
	"encoding/json"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"syscall"
)

type SandboxDNS struct {
	allowedNames map[string]bool

	mu     sync.RWMutex
	pinned map[netip.Addr]bool
}

func New(names []string) *SandboxDNS {
	d := &SandboxDNS{allowedNames: map[string]bool{}, pinned: map[netip.Addr]bool{}}
	for _, n := range names {
		d.allowedNames[n] = true
	}
	return d
}

func (d *SandboxDNS) Dial(ap netip.AddrPort) (net.Conn, error) {
	d.mu.RLock()
	ok := d.pinned[ap.Addr()]
	d.mu.RUnlock()
	if !ok {
		return nil, syscall.EHOSTUNREACH
	}
	return net.Dial("tcp", ap.String())
}

func (d *SandboxDNS) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := r.URL.Query().Get("name")
	if !d.allowedNames[name] {
		http.Error(w, "REFUSED", http.StatusForbidden)
		return
	}
	addrs, err := net.DefaultResolver.LookupNetIP(r.Context(), "ip", name)
	if err != nil {
		http.Error(w, "SERVFAIL", http.StatusBadGateway)
		return
	}
	d.mu.Lock()
	for _, a := range addrs {
		d.pinned[a] = true
	}
	d.mu.Unlock()
	json.NewEncoder(w).Encode(addrs)
}
