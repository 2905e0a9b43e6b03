package consent

import (
	"context"
	"database/sql"
	"errors"
	"net/http"
	"sync"
)

type Skill interface {
	Name() string
	Invoke(ctx context.Context, client *http.Client) error
}

type Scope int

const (
	ThisSession Scope = iota
	Forever
)

type pair struct{ skill, host string }

type Broker struct {
	db        *sql.DB
	session   string
	lock      sync.RWMutex
	permitted map[pair]struct{}
}

func NewBroker(db *sql.DB, session string) *Broker {
	return &Broker{db: db, session: session, permitted: map[pair]struct{}{}}
}

type guarded struct {
	b     *Broker
	skill string
}

func (t guarded) RoundTrip(r *http.Request) (*http.Response, error) {
	t.b.lock.RLock()
	_, ok := t.b.permitted[pair{t.skill, r.URL.Hostname()}]
	t.b.lock.RUnlock()
	if !ok {
		return nil, errors.New("no consent for this host")
	}
	return http.DefaultTransport.RoundTrip(r)
}

func (b *Broker) Call(ctx context.Context, s Skill) error {
	return s.Invoke(ctx, &http.Client{Transport: guarded{b, s.Name()}})
}

func (b *Broker) Approve(skill, host string, scope Scope) error {
	b.lock.Lock()
	defer b.lock.Unlock()
	if scope == Forever {
		if _, err := b.db.Exec(`INSERT INTO consents (skill, host) VALUES (?, ?)`, skill, host); err != nil {
			return err
		}
	}
	b.permitted[pair{skill, host}] = struct{}{} // want "ledger-missing"
	return nil
}
