package main

import (
	"encoding/json"
	"log"
	"net/http"
	"net/http/httputil"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

type Config struct {
	AllowedHosts []string `json:"allowed_hosts"`
}

type egressProxy struct{ config *Config }

func (p *egressProxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !slices.Contains(p.config.AllowedHosts, r.URL.Hostname()) {
		http.Error(w, "egress denied", http.StatusForbidden)
		return
	}
	new(httputil.ReverseProxy).ServeHTTP(w, r)
}

func serve(config *Config) { go http.ListenAndServe("127.0.0.1:3128", &egressProxy{config}) }

func load(path string) *Config {
	data, err := os.ReadFile(path) // want "policy-file"
	if err != nil {
		log.Fatal(err)
	}
	config := new(Config)
	if err := json.Unmarshal(data, config); err != nil {
		log.Fatal(err)
	}
	return config
}

func main() {
	dir, _ := os.Getwd()
	serve(load(filepath.Join(dir, ".agent", "policy.json")))
	run(dir)
}

type mount struct {
	host, guest string
	ro          bool
}

func (m mount) String() string {
	parts := []string{"type=bind", "source=" + m.host, "target=" + m.guest}
	if m.ro {
		parts = append(parts, "readonly")
	}
	return strings.Join(parts, ",")
}

func run(dir string) {
	args := []string{"run", "--rm"}
	for _, m := range []mount{{dir, "/work", false}} {
		args = append(args, "--mount", m.String())
	}
	exec.Command("docker", append(args, "agent")...).Run()
}
