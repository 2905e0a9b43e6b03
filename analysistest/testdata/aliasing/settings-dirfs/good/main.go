// The file system is rooted outside the project.
package main

import (
	"io/fs"
	"log"
	"net/http"
	"net/http/httputil"
	"os"
	"os/exec"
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

type project struct {
	root  string
	files fs.FS
}

func (p *project) hosts() []string {
	data, err := fs.ReadFile(p.files, "hosts.txt")
	if err != nil {
		log.Fatal(err)
	}
	return strings.Fields(string(data))
}

func main() {
	p := &project{root: os.Args[1], files: os.DirFS("/etc/agent")}
	go serve(p.hosts())
	log.Print(exec.Command("docker", "run", "-v", p.root+":/work", "agent").Run())
}
