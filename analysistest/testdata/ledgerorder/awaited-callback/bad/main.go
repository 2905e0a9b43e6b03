// Set-up does not wait for the callback that allows the mirror, so the tool may be running.
package main

import (
	"context"
	"log"
	"net/http"
	"net/http/httptrace"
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
		http.Error(w, "destination not allowed", http.StatusForbidden)
		return
	}
	upstream.ServeHTTP(w, r)
}

func (s *server) findMirror() {
	trace := &httptrace.ClientTrace{GotConn: func(info httptrace.GotConnInfo) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.allowed[info.Conn.RemoteAddr().String()] = true // want "ledger-missing"
	}}
	probe, err := http.NewRequestWithContext(httptrace.WithClientTrace(context.Background(), trace), "HEAD", "https://mirror.example.com", nil)
	if err != nil {
		log.Fatal(err)
	}
	go http.DefaultClient.Do(probe)
}

func main() {
	s := &server{allowed: map[string]bool{}}
	s.findMirror()
	go http.ListenAndServe("localhost:3128", http.HandlerFunc(s.proxy))

	tool := exec.Command("/opt/tools/indexer")
	tool.Env = []string{"HTTP_PROXY=http://localhost:3128"}
	log.Fatal(tool.Run())
}
