// Command runner starts one tool behind a filtering proxy.
package main

import (
	"log"
	"net/http"
	"net/http/httputil"
	"os/exec"
	"sync"
)

type EgressPolicy struct {
	mu    sync.RWMutex
	hosts map[string]bool
}

func (p *EgressPolicy) Permits(host string) bool {
	p.mu.RLock()
	defer p.mu.RUnlock()
	return p.hosts[host]
}

type server struct {
	policy   *EgressPolicy
	upstream *httputil.ReverseProxy
}

func (s *server) proxy(w http.ResponseWriter, r *http.Request) {
	if !s.policy.Permits(r.URL.Hostname()) {
		http.Error(w, "destination not allowed", http.StatusForbidden)
		return
	}
	s.upstream.ServeHTTP(w, r)
}

func (s *server) approve(w http.ResponseWriter, r *http.Request) {
	host := r.FormValue("host")
	if host == "" {
		http.Error(w, "host is required", http.StatusBadRequest)
		return
	}
	s.policy.mu.Lock()
	defer s.policy.mu.Unlock()
	s.policy.hosts[host] = true // want "ledger-missing"
	w.WriteHeader(http.StatusNoContent)
}

func main() {
	s := &server{
		policy:   &EgressPolicy{hosts: map[string]bool{"api.example.com": true}},
		upstream: &httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}},
	}
	admin := http.NewServeMux()
	admin.HandleFunc("POST /approve", s.approve) // want "policy-served"
	go func() { log.Fatal(http.ListenAndServe("localhost:9090", admin)) }()
	go func() { log.Fatal(http.ListenAndServe("localhost:3128", http.HandlerFunc(s.proxy))) }()

	tool := exec.Command("/opt/tools/indexer")
	tool.Env = []string{"HTTP_PROXY=http://localhost:3128"}
	if err := tool.Run(); err != nil {
		log.Fatal(err)
	}
}
