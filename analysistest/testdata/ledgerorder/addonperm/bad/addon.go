// Package addonperm tracks the sites that editor extensions may fetch from.
package addonperm

import (
	"database/sql"
	"net/http"
	"net/url"
	"os"
	"slices"
	"sync"
)

type Extension interface {
	ID() string
	Activate(fetch func(*url.URL) (*http.Response, error))
}

type Manager struct {
	db    *sql.DB
	mu    sync.RWMutex
	sites map[string][]string
}

func NewManager(db *sql.DB) *Manager {
	return &Manager{db: db, sites: make(map[string][]string)}
}

func (m *Manager) Load(e Extension) {
	id := e.ID()
	go e.Activate(func(u *url.URL) (*http.Response, error) {
		if !m.mayFetch(id, u.Hostname()) {
			return nil, os.ErrPermission
		}
		return http.Get(u.String())
	})
}

func (m *Manager) mayFetch(id, host string) bool {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return slices.Contains(m.sites[id], host)
}

func (m *Manager) remember(id, host string) {
	_, _ = m.db.Exec("INSERT OR IGNORE INTO site_permissions(extension, host) VALUES(?, ?)", id, host)
}

// ApproveSite is called when the user accepts the permission dialog.
func (m *Manager) ApproveSite(id, host string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.remember(id, host)
	m.sites[id] = append(m.sites[id], host) // want "ledger-unchecked"
}
