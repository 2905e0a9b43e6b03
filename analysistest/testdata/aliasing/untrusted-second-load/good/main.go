// Command box tests its trust in a project's settings on every way to a tool.
package main

import (
	"crypto/sha256"
	"encoding/hex"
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
	data, _ := os.ReadFile(cfg.Path)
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

func check(data []byte) Status {
	sum := sha256.Sum256(data)
	if _, err := os.Stat("/var/lib/box/" + hex.EncodeToString(sum[:])); err != nil {
		return Unknown
	}
	return Trusted
}

func (cfg *Config) dropUntrusted() {
	data, _ := os.ReadFile(cfg.Path)
	switch check(data) {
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

func policyOf(cfg *Config) *EgressPolicy {
	p := new(EgressPolicy)
	if cfg.Project != nil {
		p.hosts = cfg.Project.Hosts
	}
	return p
}

// try serves the project's rules as they are, and starts no tool.
func try() {
	go http.ListenAndServe("localhost:3129", policyOf(load()))
	select {}
}

func run() {
	cfg := load()
	cfg.dropUntrusted()
	go http.ListenAndServe("localhost:3128", policyOf(cfg))
	start()
}

func start() { exec.Command("bwrap", "--bind", "/srv/work", "/work", os.Args[2]).Run() }

func main() {
	if os.Args[1] == "try" {
		try()
	} else {
		run()
	}
}
