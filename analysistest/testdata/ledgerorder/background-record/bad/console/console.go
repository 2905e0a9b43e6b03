package console

import (
	"log"
	"net/http"
)

type Rules interface{ Put(host string) }

type History interface {
	Append(host, approver string) error
}

func Approvals(rules Rules, history History) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		host, approver := r.FormValue("host"), r.FormValue("approver")
		go func() {
			if err := history.Append(host, approver); err != nil {
				log.Printf("history: %v", err)
			}
		}()
		rules.Put(host) // want "ledger-late"
		w.WriteHeader(http.StatusNoContent)
	}
}
