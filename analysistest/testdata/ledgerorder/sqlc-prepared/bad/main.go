package egress

import (
	"context"
	"database/sql"
	"errors"
	"net"
	"sync"
)

type egressGuard struct {
	mu      sync.Mutex
	allowed map[string]bool
	db      *sql.DB
	q       *Queries
}

func (g *egressGuard) Dial(host string) (net.Conn, error) {
	g.mu.Lock()
	ok := g.allowed[host]
	g.mu.Unlock()
	if !ok {
		return nil, errors.New("denied")
	}
	return net.Dial("tcp", host)
}

func (g *egressGuard) Grant(ctx context.Context, host string) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	tx, err := g.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if err := g.q.WithTx(tx).AddHost(ctx, host); err != nil {
		return err
	}
	tx.Commit()
	g.allowed[host] = true // want "ledger-unchecked"
	return nil
}

type DBTX interface {
	ExecContext(context.Context, string, ...interface{}) (sql.Result, error)
	QueryRowContext(context.Context, string, ...interface{}) *sql.Row
}
type Queries struct {
	db      DBTX
	tx      *sql.Tx
	addStmt *sql.Stmt
}

func New(db DBTX) *Queries                    { return &Queries{db: db} }
func (q *Queries) WithTx(tx *sql.Tx) *Queries { return &Queries{db: tx, tx: tx, addStmt: q.addStmt} }

const addHost = `-- name: AddHost :exec
INSERT INTO hosts (name) VALUES (?)
`

func (q *Queries) AddHost(ctx context.Context, name string) error {
	_, err := q.db.ExecContext(ctx, addHost, name)
	return err
}
func (q *Queries) exec(ctx context.Context, stmt *sql.Stmt, query string, args ...interface{}) (sql.Result, error) {
	switch {
	case stmt != nil && q.tx != nil:
		return q.tx.StmtContext(ctx, stmt).ExecContext(ctx, args...)
	case stmt != nil:
		return stmt.ExecContext(ctx, args...)
	default:
		return q.db.ExecContext(ctx, query, args...)
	}
}
func (q *Queries) AddPrepared(ctx context.Context, name string) error {
	_, err := q.exec(ctx, q.addStmt, addHost, name)
	return err
}
func Open(db *sql.DB) *egressGuard {
	return &egressGuard{allowed: map[string]bool{}, db: db, q: New(db)}
}
