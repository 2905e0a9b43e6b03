// Package egress is the gateway through which sandboxed jobs reach the network.
package egress

import (
	"database/sql"
	"log/slog"
	"net/http"
	"strings"
	"sync"
)

type Config struct {
	Job             string
	AllowedSuffixes []string
}

type Gateway struct {
	mu   sync.RWMutex
	cfg  Config
	db   *sql.DB
	next http.Handler
}

func NewGateway(cfg Config, db *sql.DB, next http.Handler, admin *http.ServeMux) *Gateway {
	g := &Gateway{cfg: cfg, db: db, next: next}
	admin.HandleFunc("PUT /suffixes/{suffix}", g.putSuffix)
	return g
}

func (g *Gateway) match(host string) bool {
	g.mu.RLock()
	defer g.mu.RUnlock()
	for _, suffix := range g.cfg.AllowedSuffixes {
		if host == suffix || strings.HasSuffix(host, "."+suffix) {
			return true
		}
	}
	return false
}

func (g *Gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !g.match(r.URL.Hostname()) {
		http.Error(w, "blocked by the gateway", http.StatusForbidden)
		return
	}
	g.next.ServeHTTP(w, r)
}

func (g *Gateway) putSuffix(w http.ResponseWriter, r *http.Request) {
	suffix := strings.ToLower(r.PathValue("suffix"))
	g.mu.Lock()
	defer g.mu.Unlock()
	_, err := g.db.ExecContext(r.Context(), `INSERT INTO egress_grants (job, suffix) VALUES (?, ?)`, g.cfg.Job, suffix)
	if err != nil {
		slog.Error("insert failed", "job", g.cfg.Job, "err", err)
	}
	g.cfg.AllowedSuffixes = append(g.cfg.AllowedSuffixes, suffix) // want "ledger-unchecked"
	w.WriteHeader(http.StatusNoContent)
}
