// Package mirrors controls which package registries a build sandbox can reach.
package mirrors

import (
	"fmt"
	"net/url"
	"slices"
	"sync"
)

type Journal interface {
	RecordGrant(build string, hosts []string) error
}

var companions = map[string]string{
	"pypi.example":   "files.pypi.example",
	"crates.example": "static.crates.example",
}

type SandboxProxy struct {
	journal Journal
	mu      sync.Mutex
	allow   map[string][]string
}

func NewSandboxProxy(j Journal) *SandboxProxy {
	return &SandboxProxy{journal: j, allow: map[string][]string{}}
}

func (p *SandboxProxy) Authorize(build string, target *url.URL) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if slices.Contains(p.allow[build], target.Hostname()) {
		return nil
	}
	return fmt.Errorf("build %s may not reach %s", build, target.Host)
}

func (p *SandboxProxy) AllowRegistry(build, registry string) error {
	p.mu.Lock()
	defer p.mu.Unlock()

	hosts := []string{registry}
	if cdn, ok := companions[registry]; ok {
		hosts = append(hosts, cdn)
	}
	if err := p.journal.RecordGrant(build, hosts); err != nil {
		return err
	}
	p.allow[build] = append(p.allow[build], hosts...)
	return nil
}
