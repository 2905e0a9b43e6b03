// The proxy refuses a host that has no stored page, so storing one is a grant.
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
	mu    sync.Mutex
	pages map[string]string
}

func (s *server) hasPage(host string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, ok := s.pages[host]
	return ok
}

var upstream = &httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}}

func (s *server) proxy(w http.ResponseWriter, r *http.Request) {
	if !s.hasPage(r.URL.Hostname()) {
		http.Error(w, "destination not allowed", http.StatusForbidden)
		return
	}
	upstream.ServeHTTP(w, r)
}

func (s *server) store(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pages[r.FormValue("host")] = r.FormValue("page") // want "ledger-missing"
}

func (s *server) forget(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.pages, r.FormValue("host"))
}

func main() {
	s := &server{pages: map[string]string{}}
	admin := http.NewServeMux()
	admin.HandleFunc("POST /store", s.store)
	admin.HandleFunc("POST /forget", s.forget)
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
