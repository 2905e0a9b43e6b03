// Command wall changes a table of pf.
package main

import (
	"log"
	"net/http"
	"os/exec"
)

type egressFirewall struct{}

func (egressFirewall) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := exec.Command("pfctl", "-a", "wall", "-t", "allowed", "-T", "add", r.FormValue("ip")).Run(); err != nil { // want "ledger-missing"
		http.Error(w, err.Error(), 500)
	}
	if err := exec.Command("pfctl", "-s", "rules").Run(); err != nil {
		http.Error(w, err.Error(), 500)
	}
}

func main() {
	if err := exec.Command("pfctl", "-E").Run(); err != nil {
		log.Fatal(err)
	}
	log.Fatal(http.ListenAndServe("192.0.2.1:80", egressFirewall{}))
}
