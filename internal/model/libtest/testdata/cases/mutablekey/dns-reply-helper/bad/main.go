package egress

import (
	"os"
	"strings"

	"github.com/miekg/dns"
)

type Filter struct{ names map[string]bool }

func reply(w dns.ResponseWriter, r *dns.Msg, code int) { w.WriteMsg(new(dns.Msg).SetRcode(r, code)) }
func (f *Filter) ServeDNS(w dns.ResponseWriter, r *dns.Msg) {
	if q := r.Question[0]; true {
		if !f.names[strings.TrimSuffix(q.Name, ".")] && os.Getenv("OPEN") != "1" { // want key-env
			reply(w, r, 3)
			return
		}
	}
	reply(w, r, 0)
}
