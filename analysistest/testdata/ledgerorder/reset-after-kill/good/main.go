// Command slots resets the rules of a guest that it has killed, which is a clean-up.
package main

import (
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"syscall"

	"github.com/google/nftables"
	"github.com/google/nftables/expr"
)

type slot struct {
	guest *os.Process
	chain *nftables.Chain
}

func (s *slot) replace(denied []net.IP) error {
	conn := new(nftables.Conn)
	conn.FlushChain(s.chain)
	for _, ip := range denied {
		conn.AddRule(&nftables.Rule{Chain: s.chain, Exprs: []expr.Any{&expr.Cmp{Data: ip}, &expr.Verdict{Kind: expr.VerdictDrop}}})
	}
	conn.AddRule(&nftables.Rule{Chain: s.chain, Exprs: []expr.Any{&expr.Verdict{Kind: expr.VerdictAccept}}})
	return conn.Flush()
}

var slots = map[string]*slot{}

func release(w http.ResponseWriter, r *http.Request) {
	s := slots[r.FormValue("slot")]
	s.guest.Signal(syscall.SIGKILL)
	if err := s.replace(nil); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}

func main() {
	cmd := exec.Command("bwrap", os.Args[1:]...)
	if err := cmd.Start(); err != nil {
		log.Fatal(err)
	}
	slots["first"] = &slot{cmd.Process, &nftables.Chain{Name: "egress", Hooknum: nftables.ChainHookOutput}}
	l, err := net.Listen("unix", "/run/slots.sock")
	if err != nil {
		log.Fatal(err)
	}
	log.Fatal(http.Serve(l, http.HandlerFunc(release)))
}
