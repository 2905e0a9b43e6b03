package main

import (
	"net"
	"net/http"
	"slices"
	"sync"

	"github.com/go-chi/chi/v5"
)

type Sandbox struct {
	mu           sync.Mutex
	allowedHosts map[string][]string
}

func (s *Sandbox) hostAllowed(crew, host string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Contains(s.allowedHosts[crew], host)
}

func (s *Sandbox) add(crew, host string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.allowedHosts[crew] = append(s.allowedHosts[crew], host)
}

func (s *Sandbox) proxy(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodConnect || !s.hostAllowed(r.Header.Get("X-Crew"), r.URL.Hostname()) {
		http.Error(w, "egress denied", http.StatusForbidden)
		return
	}
	if c, err := net.Dial("tcp", r.Host); err == nil {
		c.Close()
	}
}

func (s *Sandbox) put(w http.ResponseWriter, r *http.Request) {
	s.add(chi.URLParam(r, "crew"), chi.URLParam(r, "host")) // want ledger-missing
}

func main() {
	s := &Sandbox{allowedHosts: map[string][]string{}}
	go http.ListenAndServe("127.0.0.1:3128", http.HandlerFunc(s.proxy))
	mux := chi.NewRouter()
	mux.Put("/crews/{crew}/hosts/{host}", s.put)
	http.ListenAndServe("127.0.0.1:7070", mux)
}
