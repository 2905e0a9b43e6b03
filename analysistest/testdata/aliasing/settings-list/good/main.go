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

func run() {
	cmd := exec.Command("bwrap", "--unshare-net", "--ro-bind", "/", "/", "--", os.Args[1])
	if err := cmd.Run(); err != nil {
		log.Fatal(err)
	}
}

func load(path string) *Config {
	data, err := os.ReadFile(path)
	if err != nil {
		log.Fatal(err)
	}
	config := new(Config)
	if err := json.Unmarshal(data, config); err != nil {
		log.Fatal(err)
	}
	return config
}

func find() *Config {
	home, _ := os.UserHomeDir()
	for _, path := range []string{filepath.Join(home, ".agent.json"), ".agent.json"} {
		if _, err := os.Stat(path); err == nil {
			return load(path)
		}
	}
	return new(Config)
}

func main() {
	serve(find())
	run()
}
