// A job that may just have been made is given the default rules.
package main

import (
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"os/exec"
	"slices"
	"sync"
)

type policy struct{ allowedHosts []string }

func (p *policy) permits(host string) bool { return slices.Contains(p.allowedHosts, host) }

type job struct{ policy *policy }

type server struct {
	mu      sync.Mutex
	current *job
}

func (s *server) permits(host string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.current != nil && s.current.policy.permits(host)
}

var upstream = &httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}}

func (s *server) proxy(w http.ResponseWriter, r *http.Request) {
	if !s.permits(r.URL.Hostname()) {
		http.Error(w, "destination not allowed", http.StatusForbidden)
		return
	}
	upstream.ServeHTTP(w, r)
}

func (s *server) open(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	j, isNew := s.job()
	if isNew {
		j.policy = &policy{allowedHosts: []string{"mirror.example.com"}}
	}
}

func (s *server) job() (j *job, isNew bool) {
	if s.current != nil {
		return s.current, false
	}
	j = new(job)
	s.current = j
	return j, true
}

func main() {
	s := &server{}
	admin := http.NewServeMux()
	admin.HandleFunc("POST /open", s.open)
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
