// Package plugins loads plugins and remembers the origins that each may call.
package plugins

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"plugin"
	"sync"
)

type permission struct {
	Plugin string `json:"plugin"`
	Host   string `json:"host"`
}

type Permissions struct {
	Path string

	mu    sync.Mutex
	given map[permission]bool
}

func NewPermissions(path string) *Permissions {
	return &Permissions{Path: path, given: map[permission]bool{}}
}

func (p *Permissions) egress(name string, req *http.Request) (*http.Response, error) {
	p.mu.Lock()
	ok := p.given[permission{name, req.URL.Hostname()}]
	p.mu.Unlock()
	if !ok {
		return nil, fmt.Errorf("plugin %s is not permitted to call %s", name, req.URL.Hostname())
	}
	return http.DefaultTransport.RoundTrip(req)
}

// Start runs the named plugin in the background.
func (p *Permissions) Start(name string) error {
	so, err := plugin.Open("/usr/lib/agent/" + name + ".so")
	if err != nil {
		return err
	}
	sym, err := so.Lookup("Main")
	if err != nil {
		return err
	}
	run, ok := sym.(func(func(*http.Request) (*http.Response, error)))
	if !ok {
		return fmt.Errorf("plugin %s: Main has type %T", name, sym)
	}
	go run(func(req *http.Request) (*http.Response, error) { return p.egress(name, req) })
	return nil
}

// Grant is called when the user answers "always allow".
func (p *Permissions) Grant(name, host string) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	f, err := os.OpenFile(p.Path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer f.Close()
	perm := permission{Plugin: name, Host: host}
	if err := json.NewEncoder(f).Encode(perm); err != nil {
		return err
	}
	p.given[perm] = true // want "ledger-volatile"
	return nil
}
