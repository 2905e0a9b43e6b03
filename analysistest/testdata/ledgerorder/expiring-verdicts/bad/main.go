// The table with expiring entries holds what a person has approved, and nothing records that.
package main

import (
	"log"
	"net"
	"net/http"
	"os"
	"path"
	"sync"
	"time"
)

type entry struct {
	host  string
	ok    bool
	until time.Time
}

type egressProxy struct {
	mu      sync.Mutex
	allowed []string
	recent  map[string]entry
	answers chan bool
}

func (p *egressProxy) remember(host string, ok bool) {
	p.recent[host] = entry{host, ok, time.Now().Add(time.Minute)}
}

func (p *egressProxy) allows(host string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if e, ok := p.recent[host]; ok && time.Now().Before(e.until) {
		return e.ok
	}
	ok := false
	for _, pattern := range p.allowed {
		if matches, _ := path.Match(pattern, host); matches {
			ok = true
		}
	}
	if !ok && <-p.answers {
		ok = true
		p.remember(host, ok)
	}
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
	p := &egressProxy{allowed: os.Args[1:], recent: map[string]entry{}, answers: make(chan bool)}
	log.Print(http.ListenAndServe(":3128", p))
}
