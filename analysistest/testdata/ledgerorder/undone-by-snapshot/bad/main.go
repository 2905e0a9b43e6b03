// The grant comes before its record. Putting the old rules back is no second flaw.
package main

import (
	"log"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
)

type egressProxy struct{ allowed []string }

func (p *egressProxy) allows(host string) bool { return slices.Contains(p.allowed, host) }

func (p *egressProxy) set(hosts string) { p.allowed = strings.Fields(hosts) }

func (p *egressProxy) edit(w http.ResponseWriter, r *http.Request) {
	previous, next := r.FormValue("previous"), r.FormValue("hosts")
	p.set(next) // want "ledger-late"
	if err := os.WriteFile("/var/lib/runner/audit", []byte(previous+next), 0o600); err != nil {
		p.set(previous)
	}
}

func (p *egressProxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !p.allows(r.Host) {
		http.Error(w, "egress denied", http.StatusForbidden)
		return
	}
	net.Dial("tcp", r.Host)
}

func main() {
	p := &egressProxy{allowed: os.Args[1:]}
	control, err := net.Listen("unix", "/run/runner/admin.sock")
	if err != nil {
		log.Fatal(err)
	}
	go http.Serve(control, http.HandlerFunc(p.edit))
	log.Print(http.ListenAndServe(":3128", p))
}
