// A handler writes many audit records, but grants before the only one that it checks.
package main

import (
	"fmt"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"os"
	"os/exec"
	"sync"
)

type server struct {
	mu      sync.Mutex
	journal *os.File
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
		http.Error(w, "destination not allowed", http.StatusForbidden)
		return
	}
	upstream.ServeHTTP(w, r)
}

func (s *server) record(event, host string) error {
	if _, err := fmt.Fprintln(s.journal, event, host); err != nil {
		return err
	}
	return s.journal.Sync()
}

func (s *server) approve(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	host := r.FormValue("host")
	s.allowed[host] = true // want "ledger-late"
	if err := s.record("allow", host); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	if r.FormValue("received") != "" {
		s.record("received", host)
	}
	if r.FormValue("parsed") != "" {
		s.record("parsed", host)
	}
	if r.FormValue("identified") != "" {
		s.record("identified", host)
	}
	if r.FormValue("scoped") != "" {
		s.record("scoped", host)
	}
	if r.FormValue("rated") != "" {
		s.record("rated", host)
	}
	if r.FormValue("priced") != "" {
		s.record("priced", host)
	}
	if r.FormValue("budgeted") != "" {
		s.record("budgeted", host)
	}
	if r.FormValue("reviewed") != "" {
		s.record("reviewed", host)
	}
	if r.FormValue("countersigned") != "" {
		s.record("countersigned", host)
	}
	if r.FormValue("scheduled") != "" {
		s.record("scheduled", host)
	}
	if r.FormValue("announced") != "" {
		s.record("announced", host)
	}
	if r.FormValue("confirmed") != "" {
		s.record("confirmed", host)
	}
	if r.FormValue("escalated") != "" {
		s.record("escalated", host)
	}
}

func main() {
	s := &server{allowed: map[string]bool{}}
	journal, err := os.OpenFile("/var/lib/runner/grants.log", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		log.Fatal(err)
	}
	s.journal = journal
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
