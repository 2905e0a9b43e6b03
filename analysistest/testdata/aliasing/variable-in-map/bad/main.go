// The variable with the hosts is an entry of a map.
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
	data, err := os.ReadFile(path) // want "policy-file"
	if err != nil {
		log.Fatal(err)
	}
	return strings.Fields(string(data))
}

func main() {
	if os.Args[1] == "proxy" {
		serve(strings.Split(os.Getenv("BOX_HOSTS"), ","))
		return
	}
	project, _ := os.Getwd()
	hosts := load(filepath.Join(project, "hosts.txt"))
	for name, value := range map[string]string{"BOX_HOSTS": strings.Join(hosts, ",")} {
		os.Setenv(name, value)
	}
	go exec.Command(os.Args[0], "proxy").Run()
	log.Print(exec.Command("docker", "run", "-v", project+":/work", "agent").Run())
}
