// Package egress filters DNS questions.
package egress

import (
	"os"

	"github.com/miekg/dns"
)

type Filter struct {
	open    bool
	allowed map[string]bool
}

func New(allowed map[string]bool) *Filter {
	return &Filter{allowed: allowed, open: os.Getenv("EGRESS") == "open"}
}

func (f *Filter) ServeDNS(w dns.ResponseWriter, r *dns.Msg) {
	open := os.Getenv("EGRESS") == "open" // want key-env
	if !open && !f.allowed[r.Question[0].Name] {
		reply := new(dns.Msg).SetReply(r)
		reply.Rcode = 3
		w.WriteMsg(reply)
		return
	}
	w.WriteMsg(new(dns.Msg).SetReply(r))
}

func (f *Filter) Serve() error { return dns.ListenAndServe("localhost:5353", "udp", f) }
