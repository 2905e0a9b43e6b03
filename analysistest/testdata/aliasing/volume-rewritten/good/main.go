// The project is listed as read-only.
package main

import (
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

func load(path string) []string {
	data, err := os.ReadFile(path)
	if err != nil {
		log.Fatal(err)
	}
	return strings.Fields(string(data))
}

type launch struct{ volumes []string }

func option(name, value string) string { return "--" + name + "=" + value }

func expand(volume string) string {
	host, rest, _ := strings.Cut(volume, ":")
	return os.ExpandEnv(host) + ":" + rest
}

func (l *launch) run() error {
	args := []string{"run", option("network", "internal")}
	for _, volume := range l.volumes {
		args = append(args, option("volume", expand(volume)))
	}
	return exec.Command("podman", append(args, "agent")...).Run()
}

func main() {
	go serve(load("hosts.txt"))
	l := &launch{volumes: []string{"${PWD}:/work:ro", "/var/cache/agent:/cache"}}
	log.Print(l.run())
}
