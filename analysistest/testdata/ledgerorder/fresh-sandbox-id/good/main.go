// Rules are filed under an id that the handler makes up, so no running sandbox has it.
package main

import (
	"crypto/rand"
	"fmt"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"os/exec"
	"slices"
	"strings"
	"sync"
)

type server struct {
	mu      sync.Mutex
	allowed map[string][]string // hosts, by sandbox
}

func (s *server) permits(id, host string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Contains(s.allowed[id], host)
}

var upstream = &httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}}

func (s *server) proxy(w http.ResponseWriter, r *http.Request) {
	if !s.permits(r.Header.Get("Proxy-Authorization"), r.URL.Hostname()) {
		http.Error(w, "destination not allowed", http.StatusForbidden)
		return
	}
	upstream.ServeHTTP(w, r)
}

func (s *server) create(w http.ResponseWriter, r *http.Request) {
	id := rand.Text()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.allowed[id] = strings.Fields(r.FormValue("hosts"))
	fmt.Fprintln(w, id)
}

func main() {
	s := &server{allowed: map[string][]string{}}
	admin := http.NewServeMux()
	admin.HandleFunc("POST /create", s.create)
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
