// Command corral runs a command behind a filtering proxy.
package main

import (
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"os"
	"os/exec"
	"sync"
)

type gate struct {
	mu    sync.RWMutex
	hosts map[string]bool
	local *http.ServeMux
}

func (g *gate) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !r.URL.IsAbs() {
		g.local.ServeHTTP(w, r)
		return
	}
	g.mu.RLock()
	ok := g.hosts[r.URL.Hostname()]
	g.mu.RUnlock()
	if !ok {
		http.Error(w, "egress refused", http.StatusForbidden)
		return
	}
	relay := httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}}
	relay.ServeHTTP(w, r)
}

func (g *gate) addHost(w http.ResponseWriter, r *http.Request) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.hosts[r.PathValue("host")] = true // want "ledger-missing"
	w.WriteHeader(http.StatusNoContent)
}

func sandboxed(proxy string, argv []string) *exec.Cmd {
	args := []string{"--unshare-pid", "--ro-bind", "/usr", "/usr", "--tmpfs", "/tmp", "--"}
	cmd := exec.Command("bwrap", append(args, argv...)...)
	cmd.Env = []string{"HTTP_PROXY=http://" + proxy}
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd
}

func main() {
	g := &gate{hosts: map[string]bool{"modules.example.org": true}}
	mux := http.NewServeMux()
	mux.HandleFunc("PUT /hosts/{host}", g.addHost) // want "policy-served"
	g.local = mux

	ln, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	go http.Serve(ln, g)

	if err := sandboxed(ln.Addr().String(), os.Args[1:]).Run(); err != nil {
		log.Fatal(err)
	}
}
