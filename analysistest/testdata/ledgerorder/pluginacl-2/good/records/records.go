package records

import (
	"context"
	"database/sql"
	"time"
)

type Row struct {
	When   time.Time
	Plugin string
	Host   string
}

type Repo struct{ DB *sql.DB }

func (r Repo) Insert(ctx context.Context, row Row) error {
	_, err := r.DB.ExecContext(ctx, "INSERT INTO grants VALUES (?, ?, ?)", row.When, row.Plugin, row.Host)
	return err
}
