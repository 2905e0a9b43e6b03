// The root is reached part by part, and the start of the walk says nothing of its end.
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

func open(dir string) *os.Root {
	start := "."
	if filepath.IsAbs(dir) {
		start = "/"
	}
	root, _ := os.OpenRoot(start)
	for _, part := range strings.Split(dir, "/")[1:] {
		root, _ = root.OpenRoot(part)
	}
	return root
}

func main() {
	data, _ := open("/etc/agent").ReadFile("hosts")
	go serve(strings.Fields(string(data)))
	log.Print(exec.Command("docker", "run", "-v", "./:/work", "agent").Run())
}
