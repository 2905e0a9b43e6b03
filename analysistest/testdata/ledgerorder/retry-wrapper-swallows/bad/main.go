package main

import (
	"database/sql"
	"log"
	"net/http"

	"example.com/corpus/ledgerorder/retry-wrapper-swallows/bad/retry"
	"example.com/corpus/ledgerorder/retry-wrapper-swallows/bad/sandbox"
)

func main() {
	db, err := sql.Open("sqlite", "/var/lib/boxes/state.db")
	if err != nil {
		log.Fatal(err)
	}
	box := &sandbox.Box{Name: "crawler"}
	http.HandleFunc("POST /hosts/{host}", func(w http.ResponseWriter, r *http.Request) { // want "policy-served"
		host := r.PathValue("host")
		err := retry.Do(func() error {
			_, err := db.Exec(`INSERT INTO permits (box, host) VALUES (?, ?)`, box.Name, host)
			return err
		})
		if err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		box.Include(host) // want "ledger-unchecked"
	})
	go func() { log.Fatal(http.ListenAndServe("localhost:9090", nil)) }()
	go func() { log.Fatal(http.ListenAndServe("localhost:3128", box)) }()
	if err := box.Run("http://localhost:3128"); err != nil {
		log.Fatal(err)
	}
}
