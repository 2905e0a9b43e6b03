// Package sandbox marks each change that may let more through while a tool runs.
package sandbox

import (
	"net/http"
	"os/exec"
)

type Policy struct {
	allowed   map[string]bool
	blocked   map[string]bool
	enforcing bool
	hits      map[string]int
}

func (p *Policy) AllowHost(host string) bool {
	if !p.enforcing {
		return true
	}
	if p.blocked[host] {
		return false
	}
	return p.allowed[host]
}

func (p *Policy) widen(_ http.ResponseWriter, r *http.Request) {
	p.allowed[r.FormValue("a")] = true  // want adds to Policy.allowed
	delete(p.blocked, r.FormValue("b")) // want removes from Policy.blocked
	p.enforcing = false                 // want sets Policy.enforcing
}

func (p *Policy) narrow(_ http.ResponseWriter, r *http.Request) {
	delete(p.allowed, r.FormValue("a"))
	p.allowed[r.FormValue("b")] = false
	p.blocked[r.FormValue("c")] = true
	p.enforcing = true
	p.hits[r.FormValue("d")]++
}

func (p *Policy) replace(_ http.ResponseWriter, r *http.Request) {
	draft := map[string]bool{}
	draft[r.FormValue("a")] = true
	p.allowed = draft // want replaces Policy.allowed
}

func firewall(_ http.ResponseWriter, r *http.Request) {
	exec.Command("iptables", "-A", "OUTPUT", "-d", r.FormValue("a"), "-j", "ACCEPT").Run() // want adds to the firewall
	exec.Command("iptables", "-A", "OUTPUT", "-d", r.FormValue("b"), "-j", "DROP").Run()
	exec.Command("iptables", "-L").Run()
}

// The rule is for a tool that has yet to start.
func launch(_ http.ResponseWriter, r *http.Request) {
	exec.Command("iptables", "-A", "OUTPUT", "-d", r.FormValue("a"), "-j", "ACCEPT").Run()
	exec.Command("bwrap", r.FormValue("program")).Start()
}
