package main

import (
	"database/sql"
	"log"
	"net/http"
	"os/exec"

	"example.com/corpus/ledgerorder/background-record/good/acl"
	"example.com/corpus/ledgerorder/background-record/good/console"
	"example.com/corpus/ledgerorder/background-record/good/pg"
)

func main() {
	db, err := sql.Open("postgres", "host=db.example.com dbname=agents")
	if err != nil {
		log.Fatal(err)
	}
	table := new(acl.Table)
	admin := console.Approvals(table, pg.Grants{DB: db, Tool: "coder"})
	go func() { log.Fatal(http.ListenAndServe("localhost:9090", admin)) }() // want "policy-served"
	go func() { log.Fatal(http.ListenAndServe("localhost:3128", table)) }()

	coder := exec.Command("/opt/agents/coder")
	coder.Env = []string{"HTTP_PROXY=http://localhost:3128"}
	if err := coder.Run(); err != nil {
		log.Fatal(err)
	}
}
