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

func main() {
	home, _ := os.UserHomeDir()
	c := new(Config)
	for _, d := range []string{home, "."} {
		merge(c, filepath.Join(d, ".a.json"))
	}
	serve(c)
	run()
}

func merge(c *Config, path string) {
	data, err := os.ReadFile(path) // want "policy-file"
	if err != nil {
		return
	}
	json.Unmarshal(data, c)
}
