package main

import (
	"encoding/json"
	"log"
	"net/http"
	"net/netip"

	"example.com/corpus/ledgerorder/record-says-nothing/bad/journal"
	"example.com/corpus/ledgerorder/record-says-nothing/bad/nftset"
)

const grants = journal.File("/var/lib/sandboxd/grants.jsonl")

func widen(w http.ResponseWriter, r *http.Request) {
	var req struct {
		Sandbox string
		Addrs   []netip.Addr
	}
	if err := json.NewDecoder(r.Body).Decode(&req); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	fields := map[string]any{"schema": 2}
	if err := grants.Append("egress.widened", fields); err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	if err := nftset.Insert(req.Sandbox, req.Addrs); err != nil { // want "ledger-mismatch"
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}

func main() {
	http.HandleFunc("POST /egress", widen)
	log.Fatal(http.ListenAndServe("localhost:9090", nil))
}
