// The set that is filled belongs to a draft, by which no tool is judged.
package main

import (
	"encoding/json"
	"log"
	"net"
	"net/http"
	"strings"
	"sync"
)

type egressProxy struct {
	mu      sync.Mutex
	allowed map[string]bool
}

func (p *egressProxy) allows(host string) bool { return p.allowed[host] }

func (p *egressProxy) preview(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	draft := &egressProxy{}
	draft.allowed = map[string]bool{}
	for _, host := range strings.Fields(r.FormValue("hosts")) {
		draft.allowed[host] = true
	}
	json.NewEncoder(w).Encode(draft.allows(r.FormValue("try")))
}

func (p *egressProxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.allows(r.Host) {
		http.Error(w, "egress denied", http.StatusForbidden)
		return
	}
	net.Dial("tcp", r.Host)
}

func main() {
	p := &egressProxy{allowed: map[string]bool{}}
	control, err := net.Listen("unix", "/run/runner/admin.sock")
	if err != nil {
		log.Fatal(err)
	}
	admin := http.NewServeMux()
	admin.HandleFunc("POST /preview", p.preview)
	go http.Serve(control, admin)
	log.Print(http.ListenAndServe(":3128", p))
}
