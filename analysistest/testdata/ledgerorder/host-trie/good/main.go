// The proxy decides by a trie of host names, and a grant is recorded first.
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

type node struct {
	next map[rune]*node
	end  bool
}

func (n *node) insert(host string) {
	for _, letter := range host {
		if n.next[letter] == nil {
			n.next[letter] = &node{next: map[rune]*node{}}
		}
		n = n.next[letter]
	}
	n.end = true
}

type server struct {
	mu      sync.Mutex
	journal *os.File
	allowed *node
}

func (s *server) permits(host string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	n := s.allowed
	for _, letter := range host {
		child, ok := n.next[letter]
		if !ok {
			return false
		}
		n = child
	}
	return n.end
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
	if err := s.record("allow", host); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	s.allowed.insert(host)
}

func main() {
	s := &server{allowed: &node{next: map[rune]*node{}}}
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
