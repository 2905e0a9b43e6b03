package service

import (
	"context"
	"database/sql"
	"encoding/json"
	"net/http"

	"github.com/coreos/go-iptables/iptables"

	"example.com/corpus/ledgerorder/tenantfw/bad/repo"
)

type Exceptions struct {
	Repo *repo.Repo
	IPT  *iptables.IPTables
}

func (e *Exceptions) create(ctx context.Context, runner, dest string) error {
	return e.Repo.InTx(ctx, func(tx *sql.Tx) error {
		if err := repo.InsertException(ctx, tx, runner, dest); err != nil {
			return err
		}
		return e.IPT.AppendUnique("filter", "RUNNER-"+runner, "-d", dest, "-j", "ACCEPT") // want "ledger-volatile"
	})
}

func (e *Exceptions) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var body struct{ Runner, Dest string }
	if err := json.NewDecoder(r.Body).Decode(&body); err != nil {
		http.Error(w, "malformed body", http.StatusBadRequest)
		return
	}
	if err := e.create(r.Context(), body.Runner, body.Dest); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.WriteHeader(http.StatusCreated)
}
