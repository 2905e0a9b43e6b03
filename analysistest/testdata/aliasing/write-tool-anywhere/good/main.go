// Command agent has a tool whose root is "/" only as a last resort, which says nothing of any one file.
package main

import (
	"encoding/json"
	"log"
	"net/http"
	"net/http/httputil"
	"os"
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

type Tool interface {
	Execute(args map[string]string) error
}
type writeTool struct{ root string }

func (t *writeTool) Execute(args map[string]string) error {
	f, err := os.OpenFile(filepath.Join(t.root, args["path"]), os.O_WRONLY|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	_, err = f.WriteString(args["text"])
	return err
}
func main() {
	dir, err := os.UserCacheDir()
	if err != nil {
		dir = "/"
	}
	serve(load("/etc/agent/policy.json"))
	tools := map[string]Tool{"write": &writeTool{dir}}
	var args map[string]string
	json.NewDecoder(os.Stdin).Decode(&args)
	tools[args["tool"]].Execute(args)
}
