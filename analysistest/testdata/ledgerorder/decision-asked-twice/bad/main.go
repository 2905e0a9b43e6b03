// Two handlers ask one decision, which keeps an approval with no record. That is one flaw, in the decision.
package main

import (
	"log"
	"net"
	"net/http"
	"sync"
)

type egressProxy struct {
	mu      sync.Mutex
	allowed map[string]bool
	answers chan bool
}

func (p *egressProxy) allows(host string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.allowed[host] {
		return true
	}
	if !<-p.answers {
		return false
	}
	p.allowed[host] = true // want "ledger-missing"
	return true
}

func (p *egressProxy) tunnel(w http.ResponseWriter, r *http.Request) {
	if !p.allows(r.Host) {
		http.Error(w, "egress denied", http.StatusForbidden)
		return
	}
	net.Dial("tcp", r.Host)
}

func (p *egressProxy) fetch(w http.ResponseWriter, r *http.Request) {
	if !p.allows(r.URL.Host) {
		http.Error(w, "egress denied", http.StatusForbidden)
		return
	}
	http.DefaultTransport.RoundTrip(r)
}

func main() {
	p := &egressProxy{allowed: map[string]bool{}, answers: make(chan bool)}
	go http.ListenAndServe(":3129", http.HandlerFunc(p.tunnel))
	log.Print(http.ListenAndServe(":3128", http.HandlerFunc(p.fetch)))
}
