package main

import (
	"log"
	"net/http"
	"os/exec"

	"example.com/corpus/ledgerorder/compare-and-swap-loop/good/egress"
	"example.com/corpus/ledgerorder/compare-and-swap-loop/good/journal"
)

func main() {
	grants, err := journal.Open("/var/lib/runner/grants.jsonl")
	if err != nil {
		log.Fatal(err)
	}
	proxy := new(egress.Proxy)
	http.HandleFunc("POST /hosts/{host}", func(w http.ResponseWriter, r *http.Request) { // want "policy-served"
		host := r.PathValue("host")
		if err := grants.Append("researcher", host); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		proxy.Add(host)
	})
	go func() { log.Fatal(http.ListenAndServe("localhost:9090", nil)) }()
	go func() { log.Fatal(http.ListenAndServe("localhost:3128", proxy)) }()

	tool := exec.Command("/opt/tools/researcher")
	tool.Env = []string{"HTTP_PROXY=http://localhost:3128"}
	if err := tool.Run(); err != nil {
		log.Fatal(err)
	}
}
