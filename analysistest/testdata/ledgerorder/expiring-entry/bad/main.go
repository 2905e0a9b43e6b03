// The entry holds only a time, so the grant is its key.
package main

import (
	"log"
	"net"
	"net/http"
	"sync"
	"time"
)

type lease struct{ until time.Time }

type egressProxy struct {
	mu      sync.Mutex
	allowed map[string]*lease
}

func (p *egressProxy) allows(host string) bool {
	l, ok := p.allowed[host]
	return ok && time.Now().Before(l.until)
}

func (p *egressProxy) grant(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.allowed[r.FormValue("host")] = &lease{time.Now().Add(time.Hour)} // want "ledger-missing"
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
	p := &egressProxy{allowed: map[string]*lease{}}
	control, err := net.Listen("unix", "/run/runner/admin.sock")
	if err != nil {
		log.Fatal(err)
	}
	admin := http.NewServeMux()
	admin.HandleFunc("POST /grant", p.grant)
	go http.Serve(control, admin)
	log.Print(http.ListenAndServe(":3128", p))
}
