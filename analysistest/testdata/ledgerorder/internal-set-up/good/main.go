// No other module can import the package, and this one calls Add only at set-up.
package main

import (
	"database/sql"
	"log"
	"net/http"
	"os"
	"os/exec"

	"example.com/corpus/ledgerorder/internal-set-up/good/internal/egress"
)

func main() {
	db, err := sql.Open("postgres", "dbname=runner")
	if err != nil {
		log.Fatal(err)
	}
	p := egress.New(db)
	if err := p.Add(os.Args[1]); err != nil {
		log.Fatal(err)
	}
	go http.ListenAndServe("localhost:3128", p)
	log.Fatal(exec.Command("bwrap", "tool").Run())
}
