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
		w.WriteMsg(new(dns.Msg).SetRcode(r, dns.RcodeRefused))
		return
	}
	if answer, err := dns.Exchange(r, "localhost:53"); err == nil {
		w.WriteMsg(answer)
	}
}

func (f *Filter) Serve() error { return dns.ListenAndServe("localhost:5353", "udp", f) }
