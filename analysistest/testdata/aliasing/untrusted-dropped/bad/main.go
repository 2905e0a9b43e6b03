// Command box drops a project's settings only if they do not parse.
package main

import (
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"slices"
)

type Project struct{ Hosts []string }

type Config struct {
	Project *Project
	Path    string
}

func load() *Config {
	cfg := &Config{Path: "/srv/work/box.json"}
	data, _ := os.ReadFile(cfg.Path) // want "policy-file"
	var project Project
	json.Unmarshal(data, &project)
	cfg.Project = &project
	return cfg
}

type Status int

const (
	Unknown Status = iota
	Trusted
)

func checkSyntax(data []byte) Status {
	if !json.Valid(data) {
		return Unknown
	}
	return Trusted
}

func (cfg *Config) dropUntrusted() {
	data, _ := os.ReadFile(cfg.Path)
	switch checkSyntax(data) {
	case Unknown:
		cfg.Project = nil
	}
}

type EgressPolicy struct{ hosts []string }

func (p *EgressPolicy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !slices.Contains(p.hosts, r.URL.Hostname()) {
		w.WriteHeader(http.StatusForbidden)
		return
	}
	http.DefaultTransport.RoundTrip(r)
}

func main() {
	cfg := load()
	cfg.dropUntrusted()
	p := new(EgressPolicy)
	if cfg.Project != nil {
		p.hosts = cfg.Project.Hosts
	}
	go http.ListenAndServe("localhost:3128", p)
	exec.Command("bwrap", "--bind", "/srv/work", "/work", os.Args[1]).Run()
}
