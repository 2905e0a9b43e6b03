// The proxy remembers what a person has answered, and nothing records that.
package main

import (
	"log"
	"net"
	"net/http"
	"os"
	"slices"
	"sync"
)

type egressProxy struct {
	mu       sync.Mutex
	allowed  []string
	answered map[string]bool
	answers  chan bool
}

func (p *egressProxy) allows(host string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if slices.Contains(p.allowed, host) {
		return true
	}
	if ok, known := p.answered[host]; known {
		return ok
	}
	ok := <-p.answers
	p.answered[host] = ok
	return ok
}

func (p *egressProxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	host := r.URL.Hostname()
	if !p.allows(host) { // want "ledger-missing"
		http.Error(w, "egress denied", http.StatusForbidden)
		return
	}
	net.Dial("tcp", host+":443")
}

func main() {
	p := &egressProxy{allowed: os.Args[1:], answered: map[string]bool{}, answers: make(chan bool)}
	log.Print(http.ListenAndServe(":3128", p))
}
