// Package gateway is the HTTP proxy that sandboxed agents reach over a Unix socket.
package gateway

import (
	"context"
	"net"
	"net/http"
	"net/http/httputil"
	"sync"

	"golang.org/x/sys/unix"
)

type registry[K comparable, V any] struct {
	mu    sync.RWMutex
	items map[K]V
}

func (r *registry[K, V]) get(key K) V {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.items[key] // want "key-pid"
}

func (r *registry[K, V]) drop(key K) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.items, key)
}

type callerKey struct{}

func withCaller(ctx context.Context, c net.Conn) context.Context {
	raw, err := c.(*net.UnixConn).SyscallConn()
	if err != nil {
		return ctx
	}
	var cred *unix.Ucred
	raw.Control(func(fd uintptr) {
		cred, err = unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED)
	})
	if err != nil || cred == nil {
		return ctx
	}
	return context.WithValue(ctx, callerKey{}, int64(cred.Pid))
}

type EgressProxy struct {
	agents registry[int64, map[string]bool]
	next   http.Handler
}

func (p *EgressProxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	caller, ok := r.Context().Value(callerKey{}).(int64)
	if !ok {
		http.Error(w, "unknown caller", http.StatusForbidden)
		return
	}
	hosts := p.agents.get(caller)
	if !hosts[r.URL.Hostname()] {
		http.Error(w, "host not allowed", http.StatusForbidden)
		return
	}
	p.next.ServeHTTP(w, r)
}

// Serve proxies for the given agents, and forgets each one when it exits.
func Serve(l *net.UnixListener, agents map[int64]map[string]bool, exited <-chan int64) error {
	p := &EgressProxy{next: &httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}}}
	p.agents.items = agents
	go func() {
		for id := range exited {
			p.agents.drop(id)
		}
	}()
	return (&http.Server{Handler: p, ConnContext: withCaller}).Serve(l)
}
