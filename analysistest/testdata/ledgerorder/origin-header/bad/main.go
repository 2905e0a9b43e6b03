// The list says where requests may go.
package main

import (
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"os/exec"
	"sync"
)

type server struct {
	mu      sync.Mutex
	allowed map[string]bool
}

func (s *server) permits(host string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.allowed[host]
}

var upstream = &httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}}

func (s *server) proxy(w http.ResponseWriter, r *http.Request) {
	if !s.permits(r.URL.Hostname()) {
		http.Error(w, "not allowed", http.StatusForbidden)
		return
	}
	upstream.ServeHTTP(w, r)
}

func (s *server) approve(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.allowed[r.FormValue("host")] = true // want "ledger-missing"
}

func main() {
	s := &server{allowed: map[string]bool{}}
	admin := http.NewServeMux()
	admin.HandleFunc("POST /approve", s.approve)
	control, err := net.Listen("unix", "/run/runner/admin.sock")
	if err != nil {
		log.Fatal(err)
	}
	go http.Serve(control, admin)
	go http.ListenAndServe("localhost:3128", http.HandlerFunc(s.proxy))

	tool := exec.Command("/opt/tools/indexer")
	tool.Env = []string{"HTTP_PROXY=http://localhost:3128"}
	log.Fatal(tool.Run())
}
