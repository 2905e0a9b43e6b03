// Command box drops a project's settings unless their digest is a trusted one.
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
