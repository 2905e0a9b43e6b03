// Command tether runs a script behind a proxy that has a small session API.
package main

import (
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"log"
	"net/http"
	"net/http/httputil"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
)

type session struct {
	workerPass string

	mu     sync.Mutex
	egress []string
}

func (s *session) forward(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	listed := slices.Contains(s.egress, r.URL.Hostname())
	s.mu.Unlock()
	if !listed {
		http.Error(w, "not listed", http.StatusForbidden)
		return
	}
	(&httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}}).ServeHTTP(w, r)
}

func presents(r *http.Request, pass string) bool {
	got := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	return subtle.ConstantTimeCompare([]byte(got), []byte(pass)) == 1
}

func (s *session) heartbeat(w http.ResponseWriter, r *http.Request) {
	if !presents(r, s.workerPass) {
		w.WriteHeader(http.StatusUnauthorized)
	}
}

func (s *session) list(w http.ResponseWriter, r *http.Request) {
	if !presents(r, s.workerPass) {
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.egress = append(s.egress, r.FormValue("host")) // want "ledger-missing"
}

func main() {
	s := &session{workerPass: rand.Text(), egress: []string{"api.example.org"}}
	fmt.Println("session pass:", s.workerPass)

	mux := http.NewServeMux()
	mux.HandleFunc("POST /heartbeat", s.heartbeat)
	mux.HandleFunc("POST /egress", s.list) // want "policy-served"
	go http.ListenAndServe("127.0.0.1:7431", mux)
	go http.ListenAndServe("127.0.0.1:7432", http.HandlerFunc(s.forward))

	cmd := exec.Command("python3", os.Args[1])
	cmd.Env = []string{
		"HTTP_PROXY=http://127.0.0.1:7432",
		"TETHER_API=http://127.0.0.1:7431",
		"TETHER_PASS=" + s.workerPass,
	}
	if err := cmd.Run(); err != nil {
		log.Fatal(err)
	}
}
