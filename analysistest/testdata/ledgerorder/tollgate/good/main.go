// Command tollgate runs a coding agent behind a filtering HTTP proxy.
package main

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httputil"
	"os"
	"os/exec"
	"sync"
	"time"
)

type egressGate struct {
	mu    sync.RWMutex
	hosts map[string]bool
	trail *os.File
	agent string
}

func (g *egressGate) permits(host string) bool {
	g.mu.RLock()
	defer g.mu.RUnlock()
	return g.hosts[host]
}

func (g *egressGate) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !g.permits(r.URL.Hostname()) {
		http.Error(w, "blocked", http.StatusForbidden)
		return
	}
	(&httputil.ReverseProxy{Director: func(*http.Request) {}}).ServeHTTP(w, r)
}

func (g *egressGate) note(host string) error {
	if _, err := fmt.Fprintf(g.trail, "%d\t%s\t%s\n", time.Now().Unix(), g.agent, host); err != nil {
		return err
	}
	return g.trail.Sync()
}

func (g *egressGate) open(host string) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	had := g.hosts[host]
	g.hosts[host] = true
	if err := g.note(host); err != nil {
		if !had {
			delete(g.hosts, host)
		}
		return fmt.Errorf("open %s: %w", host, err)
	}
	return nil
}

func main() {
	f, err := os.OpenFile("/var/lib/tollgate/trail.tsv", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		log.Fatal(err)
	}
	g := &egressGate{hosts: map[string]bool{"modules.example.com": true}, trail: f, agent: os.Args[1]}
	admin := http.NewServeMux()
	admin.HandleFunc("POST /hosts/{host}", func(w http.ResponseWriter, r *http.Request) { // want "policy-served"
		if err := g.open(r.PathValue("host")); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		}
	})
	go func() { log.Fatal(http.ListenAndServe("127.0.0.1:7001", admin)) }()
	go func() { log.Fatal(http.ListenAndServe("127.0.0.1:7000", g)) }()

	cmd := exec.Command(os.Args[1], os.Args[2:]...)
	cmd.Env = []string{"HTTP_PROXY=http://127.0.0.1:7000"}
	if err := cmd.Run(); err != nil {
		log.Fatal(err)
	}
}
