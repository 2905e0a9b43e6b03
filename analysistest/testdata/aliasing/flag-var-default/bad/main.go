package main

import (
	"encoding/json"
	"flag"
	"log"
	"net/http"
	"net/http/httputil"
	"os"
	"os/exec"
	"slices"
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

func run(dir string) {
	cmd := exec.Command("bwrap", "--unshare-net", "--bind", dir, dir, "--", os.Args[1])
	if err := cmd.Run(); err != nil {
		log.Fatal(err)
	}
}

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
	var path, dir string
	flag.StringVar(&path, "policy", ".agent/policy.json", "the rules")
	flag.StringVar(&dir, "workspace", ".", "where the tool works")
	flag.Parse()
	serve(load(path))
	run(dir)
}
