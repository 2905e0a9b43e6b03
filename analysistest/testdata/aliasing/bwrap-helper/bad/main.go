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

func run(dir string) {
	var args []string
	bind := func(flag, path string) { args = append(args, flag, path, path) }
	bind("--ro-bind", "/usr")
	bind("--bind", dir)
	exec.Command("bwrap", append(args, os.Args[1:]...)...).Run()
}
