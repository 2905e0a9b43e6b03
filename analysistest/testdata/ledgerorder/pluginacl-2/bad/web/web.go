package web

import (
	"net/http"
	"time"

	"example.com/corpus/ledgerorder/pluginacl-2/bad/acl"
	"example.com/corpus/ledgerorder/pluginacl-2/bad/records"
)

func Approvals(table *acl.EgressTable, repo records.Repo) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		id, host := r.FormValue("plugin"), r.FormValue("host")
		row := records.Row{When: time.Now(), Host: host}
		if err := repo.Insert(r.Context(), row); err != nil {
			http.Error(w, "try again", http.StatusServiceUnavailable)
			return
		}
		table.Put(id, host) // want "ledger-mismatch"
		w.WriteHeader(http.StatusCreated)
	}
}
