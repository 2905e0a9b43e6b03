package main

import (
	"encoding/json"
	"log"
	"net/http"

	"example.com/corpus/ledgerorder/perjob/good/sandbox"
)

func submit(w http.ResponseWriter, r *http.Request) {
	var job struct{ Hosts, Argv []string }
	if err := json.NewDecoder(r.Body).Decode(&job); err != nil || len(job.Argv) == 0 {
		http.Error(w, "bad job", http.StatusBadRequest)
		return
	}
	out, err := sandbox.Run(r.Context(), job.Hosts, job.Argv)
	if err != nil {
		w.WriteHeader(http.StatusInternalServerError)
	}
	w.Write(out)
}

func main() {
	http.HandleFunc("POST /jobs", submit)
	log.Fatal(http.ListenAndServe("127.0.0.1:8088", nil))
}
