// The proxy decides by a trie of host names, and a grant is not recorded.
package main

import (
	"log"
	"net"
	"net/http"
	"net/http/httputil"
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

func (s *server) approve(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	host := r.FormValue("host")
	s.allowed.insert(host) // want "ledger-missing"
}

func main() {
	s := &server{allowed: &node{next: map[rune]*node{}}}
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
