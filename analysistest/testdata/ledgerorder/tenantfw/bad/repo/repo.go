package repo

import (
	"context"
	"database/sql"
)

type Repo struct{ DB *sql.DB }

// InTx runs fn in a transaction and commits if it succeeds.
func (r *Repo) InTx(ctx context.Context, fn func(*sql.Tx) error) error {
	tx, err := r.DB.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if err := fn(tx); err != nil {
		return err
	}
	return tx.Commit()
}

func InsertException(ctx context.Context, tx *sql.Tx, runner, dest string) error {
	_, err := tx.ExecContext(ctx, `INSERT INTO egress_exceptions (runner, dest) VALUES ($1, $2)`, runner, dest)
	return err
}
