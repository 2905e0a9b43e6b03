// Command gate puts in force a policy with no rules, which drops any that deny.
package main

import (
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"os"
	"sync/atomic"
)

type rule struct{ host, action string }

type rules struct{ list []rule }

func (p *rules) actionFor(host string) string {
	for _, r := range p.list {
		if r.host == host {
			return r.action
		}
	}
	return ""
}

type egress struct{ rules atomic.Pointer[rules] }

func (e *egress) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if e.rules.Load().actionFor(r.Host) == "deny" {
		http.Error(w, "refused", http.StatusForbidden)
		return
	}
	new(httputil.ReverseProxy).ServeHTTP(w, r)
}

func (e *egress) reset(http.ResponseWriter, *http.Request) {
	e.rules.Store(&rules{}) // want "ledger-missing"
}

func main() {
	e := new(egress)
	e.rules.Store(&rules{[]rule{{os.Args[1], os.Args[2]}}})
	l, _ := net.Listen("unix", "/run/gate.sock")
	go http.Serve(l, http.HandlerFunc(e.reset))
	log.Fatal(http.ListenAndServe("127.0.0.1:3128", e))
}
