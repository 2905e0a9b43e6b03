package main

import (
	"log"
	"net/http"
	"os"
	"os/exec"

	"example.com/corpus/ledgerorder/queued-for-writer/good/egress"
	"example.com/corpus/ledgerorder/queued-for-writer/good/wal"
)

type grant struct{ Tool, Host string }

func main() {
	f, err := os.OpenFile("/var/lib/shelld/grants.wal", os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		log.Fatal(err)
	}
	grants, filter := wal.New[grant](f), new(egress.Filter)
	http.HandleFunc("POST /allow", func(w http.ResponseWriter, r *http.Request) { // want "policy-served"
		g := grant{Tool: "builder", Host: r.FormValue("host")}
		if err := grants.Append(g); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		filter.Hosts.Store(g.Host, true)
	})
	go func() { log.Fatal(http.ListenAndServe("localhost:9090", nil)) }()
	go func() { log.Fatal(http.ListenAndServe("localhost:3128", filter)) }()

	builder := exec.Command("/opt/tools/builder")
	builder.Env = []string{"HTTP_PROXY=http://localhost:3128"}
	if err := builder.Run(); err != nil {
		log.Fatal(err)
	}
}
