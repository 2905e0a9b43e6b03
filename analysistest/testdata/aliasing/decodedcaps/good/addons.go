package addons

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"
)

type BrowserExtension interface {
	ManifestJSON() []byte
	Tags() []string
}

type permissions struct {
	Name            string   `json:"name"`
	HostPermissions []string `json:"host_permissions"`
}

type Manager struct {
	mu      sync.RWMutex
	allowed map[string][]string
	tags    map[string][]string
}

func NewManager() *Manager {
	return &Manager{allowed: map[string][]string{}, tags: map[string][]string{}}
}

func (m *Manager) Install(x BrowserExtension) error {
	var p permissions
	if err := json.Unmarshal(x.ManifestJSON(), &p); err != nil {
		return fmt.Errorf("manifest: %w", err)
	}
	if slices.Contains(p.HostPermissions, "*") {
		return errors.New("wildcard hosts need a review")
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.allowed[p.Name] = p.HostPermissions
	m.tags[p.Name] = x.Tags()
	return nil
}

func (m *Manager) Summary(name string) string {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return name + " [" + strings.Join(m.tags[name], ", ") + "]"
}

func (m *Manager) CanFetch(name string, u *url.URL) bool {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return slices.Contains(m.allowed[name], u.Hostname())
}
