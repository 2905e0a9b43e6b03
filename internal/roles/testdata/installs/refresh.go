package sandbox

import (
	"net"
	"time"
)

// Resolved holds the addresses that its settings allow, by name or as they are.
type Resolved struct {
	names, addresses []string
	allowed          map[string]bool
}

func (r *Resolved) AllowIP(ip net.IP) bool { return r.allowed[ip.String()] }

func (r *Resolved) watch(changes <-chan string) {
	for range time.Tick(time.Minute) {
		r.refill(<-changes)
	}
}

// Only what comes from outside is new.
func (r *Resolved) refill(added string) {
	for _, name := range r.names {
		ips, _ := net.LookupHost(name)
		for _, ip := range ips {
			r.allowed[ip] = true
		}
	}
	for _, ip := range r.addresses {
		r.allowed[ip] = true
	}
	r.allowed[added] = true // want adds to Resolved.allowed
}
