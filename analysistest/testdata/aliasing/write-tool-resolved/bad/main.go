package main

import (
	"encoding/json"
	"errors"
	"log"
	"net/http"
	"net/http/httputil"
	"os"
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

type Tool interface {
	Execute(args map[string]string) error
}
type writeTool struct{ root string }

func (t *writeTool) Execute(args map[string]string) error {
	path, err := t.resolve(args["path"])
	if err != nil {
		return err
	}
	return os.WriteFile(path, []byte(args["text"]), 0o644)
}
func main() {
	dir, _ := os.Getwd()
	serve(load(filepath.Join(dir, ".agent", "policy.json")))
	tools := map[string]Tool{"write": &writeTool{dir}}
	var args map[string]string
	json.NewDecoder(os.Stdin).Decode(&args)
	tools[args["tool"]].Execute(args)
}

func (t *writeTool) resolve(p string) (string, error) {
	abs, err := filepath.Abs(filepath.Join(t.root, p))
	if err != nil {
		return "", err
	}
	abs = filepath.Clean(abs)
	if !strings.HasPrefix(abs, t.root) {
		return "", errors.New("outside")
	}
	return abs, nil
}
