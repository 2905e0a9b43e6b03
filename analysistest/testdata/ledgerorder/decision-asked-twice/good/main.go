// Two handlers ask one decision, which records an approval before it keeps it.
package main

import (
	"log"
	"net"
	"net/http"
	"os"
	"sync"
)

type egressProxy struct {
	mu      sync.Mutex
	allowed map[string]bool
	answers chan bool
	ledger  *os.File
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
	if _, err := p.ledger.WriteString(host + "\n"); err != nil {
		return false
	}
	p.allowed[host] = true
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
	ledger, err := os.OpenFile("/var/lib/proxy/grants", os.O_WRONLY|os.O_APPEND|os.O_SYNC, 0o600)
	if err != nil {
		log.Fatal(err)
	}
	p := &egressProxy{allowed: map[string]bool{}, answers: make(chan bool), ledger: ledger}
	go http.ListenAndServe(":3129", http.HandlerFunc(p.tunnel))
	log.Print(http.ListenAndServe(":3128", http.HandlerFunc(p.fetch)))
}
