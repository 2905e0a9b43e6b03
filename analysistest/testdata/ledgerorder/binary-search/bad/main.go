// The proxy decides by a binary search, and a grant is not recorded.
package main

import (
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"os/exec"
	"sort"
	"strings"
	"sync"
)

type server struct {
	mu      sync.Mutex
	allowed []string // sorted
}

func (s *server) permits(host string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, found := sort.Find(len(s.allowed), func(i int) int { return strings.Compare(host, s.allowed[i]) })
	return found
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
	s.allowed = append(s.allowed, host) // want "ledger-missing"
	sort.Strings(s.allowed)
}

func main() {
	s := &server{}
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
