package sandbox

import (
	"net/http"
	"os/exec"
)

// An empty set or chain, and a jump to that, let nothing through by themselves.
func chain(_ http.ResponseWriter, r *http.Request) {
	name := r.FormValue("a")
	exec.Command("nft", "add", "set", "inet", "filter", "allow_"+name, "{ type ipv4_addr; }").Run()
	exec.Command("nft", "add", "chain", "inet", "filter", name).Run()
	exec.Command("nft", "add", "rule", "inet", "filter", "output", "jump", name).Run()
	exec.Command("nft", "add", "rule", "inet", "filter", "output", "goto", name).Run()
	exec.Command("nft", "add", "rule", "inet", "filter", "output", "ip", "daddr", r.FormValue("b"), "accept").Run() // want adds to the firewall
}
