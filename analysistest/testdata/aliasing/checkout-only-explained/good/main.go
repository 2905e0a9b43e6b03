// They are added only by a subcommand that explains a verdict.
package main

import (
	"log"
	"net/http"
	"net/http/httputil"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

type egressProxy struct{ allowed []string }

func (p *egressProxy) allows(host string) bool { return slices.Contains(p.allowed, host) }

func (p *egressProxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !p.allows(r.URL.Hostname()) {
		http.Error(w, "egress denied", http.StatusForbidden)
		return
	}
	new(httputil.ReverseProxy).ServeHTTP(w, r)
}

func read(path string) []string {
	data, _ := os.ReadFile(path)
	return strings.Fields(string(data))
}

func users() []string {
	home, _ := os.UserHomeDir()
	data, _ := os.ReadFile(filepath.Join(home, ".hosts"))
	return strings.Fields(string(data))
}

func newProxy(extra []string) *egressProxy { return &egressProxy{append(users(), extra...)} }

func explain() { log.Print(newProxy(read(".hosts")).allows(os.Args[2])) }

func run() {
	go http.ListenAndServe(":3128", newProxy(nil))
	log.Print(exec.Command("bwrap", "--unshare-net", "--bind", "/srv/work", "/work", "agent").Run())
}

func main() {
	if os.Args[1] == "explain" {
		explain()
	} else {
		run()
	}
}
