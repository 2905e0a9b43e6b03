// One handler empties the set and fills it in place. The other saves its keys, too late.
package main

import (
	"encoding/json"
	"log"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
)

type egressProxy struct {
	mu      sync.Mutex
	allowed map[string]bool
}

func (p *egressProxy) allows(host string) bool { return p.allowed[host] }

func (p *egressProxy) replace(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.allowed = map[string]bool{}
	for _, host := range strings.Fields(r.FormValue("hosts")) {
		p.allowed[host] = true // want "ledger-missing"
	}
}

func (p *egressProxy) add(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	p.allowed[r.FormValue("host")] = true // want "ledger-late"
	p.mu.Unlock()
	p.save()
}

func (p *egressProxy) save() error {
	var hosts []string
	for host := range p.allowed {
		hosts = append(hosts, host)
	}
	data, _ := json.Marshal(hosts)
	return os.WriteFile("/var/lib/runner/hosts.json", data, 0o600)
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
	admin.HandleFunc("POST /replace", p.replace)
	admin.HandleFunc("POST /add", p.add)
	go http.Serve(control, admin)
	log.Print(http.ListenAndServe(":3128", p))
}
