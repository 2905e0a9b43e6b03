package dryrun

import (
	"database/sql"
	"fmt"
	"net/http"
	"slices"
	"sync"
)

type Request struct {
	Tool, Host string
	Preview    bool
}

type Jailer struct {
	db    *sql.DB
	mu    sync.RWMutex
	hosts map[string][]string
}

func NewJailer(db *sql.DB) *Jailer { return &Jailer{db: db, hosts: map[string][]string{}} }

func (j *Jailer) Allowed(tool, host string) bool {
	j.mu.RLock()
	defer j.mu.RUnlock()
	return slices.Contains(j.hosts[tool], host)
}

func (j *Jailer) Grant(req Request) (string, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	commit := !req.Preview
	if commit {
		if _, err := j.db.Exec("INSERT INTO grants (tool, host) VALUES (?, ?)", req.Tool, req.Host); err != nil {
			return "", err
		}
	}
	summary := fmt.Sprintf("%s: +%s (%d before)", req.Tool, req.Host, len(j.hosts[req.Tool]))
	if commit {
		j.hosts[req.Tool] = append(j.hosts[req.Tool], req.Host)
	}
	return summary, nil
}

// HandleResync picks up grants made by other replicas.
func (j *Jailer) HandleResync(w http.ResponseWriter, r *http.Request) {
	j.mu.Lock()
	defer j.mu.Unlock()
	rows, err := j.db.QueryContext(r.Context(), "SELECT tool, host FROM grants")
	if err != nil {
		http.Error(w, err.Error(), 500)
		return
	}
	defer rows.Close()
	fresh := map[string][]string{}
	for rows.Next() {
		var tool, host string
		if err := rows.Scan(&tool, &host); err != nil {
			http.Error(w, err.Error(), 500)
			return
		}
		fresh[tool] = append(fresh[tool], host)
	}
	if err := rows.Err(); err != nil {
		http.Error(w, err.Error(), 500)
		return
	}
	j.hosts = fresh
}
