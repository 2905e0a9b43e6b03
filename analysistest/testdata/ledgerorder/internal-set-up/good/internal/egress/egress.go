package egress

import (
	"database/sql"
	"net/http"
)

type Policy struct {
	db      *sql.DB
	allowed map[string]bool
}

func New(db *sql.DB) *Policy { return &Policy{db, map[string]bool{}} }

func (p *Policy) Add(host string) error {
	p.allowed[host] = true
	_, err := p.db.Exec(`INSERT INTO grants (host) VALUES ($1)`, host)
	return err
}

func (p *Policy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !p.allowed[r.URL.Hostname()] {
		http.Error(w, "egress denied", http.StatusForbidden)
	}
}
