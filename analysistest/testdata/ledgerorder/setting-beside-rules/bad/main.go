// Command gate rebuilds its firewall from the old rules, under no lock.
package main

import (
	"log"
	"net"
	"net/http"
	"os/exec"
	"slices"

	"github.com/google/nftables"
	"github.com/google/nftables/expr"
)

type sandbox struct {
	allowed []string
	gateway string
}

type server struct{ sandbox *sandbox }

func (s *server) proxy(w http.ResponseWriter, r *http.Request) {
	if !slices.Contains(s.sandbox.allowed, r.Host) {
		http.Error(w, "denied", http.StatusForbidden)
		return
	}
	net.Dial("tcp", r.Host)
}

func (s *server) open(w http.ResponseWriter, r *http.Request) {
	conn, chain := new(nftables.Conn), &nftables.Chain{Name: "egress", Hooknum: nftables.ChainHookOutput}
	conn.FlushChain(chain)
	for _, host := range []string{s.sandbox.allowed[0], r.FormValue("host")} {
		conn.AddRule(&nftables.Rule{Chain: chain, Exprs: []expr.Any{&expr.Cmp{Data: net.ParseIP(host)}, &expr.Verdict{Kind: expr.VerdictAccept}}})
	}
	if err := conn.Flush(); err != nil { // want "ledger-missing" "swap-race"
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}

func main() {
	s := &server{&sandbox{allowed: []string{"10.0.0.9"}, gateway: "10.0.0.1"}}
	go exec.Command("bwrap", "tool").Run()
	go http.ListenAndServe(":3128", http.HandlerFunc(s.proxy))
	l, _ := net.Listen("unix", "/run/gate.sock")
	log.Fatal(http.Serve(l, http.HandlerFunc(s.open)))
}
