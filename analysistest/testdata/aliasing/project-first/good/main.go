// The user's own file comes first.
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

func (p *egressProxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !slices.Contains(p.allowed, r.URL.Hostname()) {
		http.Error(w, "egress denied", http.StatusForbidden)
		return
	}
	new(httputil.ReverseProxy).ServeHTTP(w, r)
}

func serve(allowed []string) { log.Print(http.ListenAndServe(":3128", &egressProxy{allowed})) }

func load(path string) []string {
	data, err := os.ReadFile(path)
	if err != nil {
		log.Fatal(err)
	}
	return strings.Fields(string(data))
}

func find() []string {
	home, _ := os.UserHomeDir()
	for _, path := range []string{filepath.Join(home, ".hosts"), ".hosts"} {
		if _, err := os.Stat(path); err == nil {
			return load(path)
		}
	}
	return nil
}

func main() {
	go serve(find())
	log.Print(exec.Command("bwrap", "--unshare-net", "--ro-bind", "/", "/", "agent").Run())
}
