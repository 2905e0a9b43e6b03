// Command asker holds a request for an unlisted host until someone answers for it.
package main

import (
	"log"
	"net/http"
	"net/http/httputil"
	"os"
	"os/exec"
	"sync"
	"time"
)

type egress struct {
	listed  map[string]bool
	mu      sync.Mutex
	pending map[string]chan bool
	next    http.Handler
}

func (e *egress) ask(host string) bool {
	answer := make(chan bool, 1)
	e.mu.Lock()
	e.pending[host] = answer
	e.mu.Unlock()
	select {
	case yes := <-answer:
		return yes
	case <-time.After(time.Minute):
		return false
	}
}

func (e *egress) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if host := r.URL.Hostname(); !e.listed[host] && !e.ask(host) {
		http.Error(w, "denied", http.StatusForbidden)
		return
	}
	e.next.ServeHTTP(w, r)
}

func (e *egress) answer(w http.ResponseWriter, r *http.Request) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if waiting, ok := e.pending[r.FormValue("host")]; ok {
		waiting <- r.FormValue("answer") == "yes"
	}
}

func main() {
	e := &egress{listed: map[string]bool{"example.org": true}, pending: map[string]chan bool{}, next: &httputil.ReverseProxy{}}
	http.HandleFunc("POST /answer", e.answer) // want "policy-served"
	console := &http.Server{Addr: "127.0.0.1:7001"}
	go console.ListenAndServe()
	go http.ListenAndServe("127.0.0.1:7000", e)
	cmd := exec.Command(os.Args[1])
	cmd.Env = []string{"HTTP_PROXY=http://127.0.0.1:7000"}
	log.Fatal(cmd.Run())
}
