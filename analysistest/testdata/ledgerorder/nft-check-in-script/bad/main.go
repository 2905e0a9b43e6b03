// Command wall checks a rule in a script, and in the flawed program goes on to add it.
package main

import (
	"log"
	"net/http"
	"os/exec"
)

type egressFirewall struct{}

func (egressFirewall) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	rule := " add rule inet wall output ip daddr " + r.FormValue("ip") + " accept"
	if err := exec.Command("sh", "-c", "nft --check"+rule+" && nft"+rule).Run(); err != nil { // want "ledger-missing"
		http.Error(w, err.Error(), 500)
	}
}

func main() {
	if err := exec.Command("nft", "add", "rule", "inet", "wall", "output", "drop").Run(); err != nil {
		log.Fatal(err)
	}
	log.Fatal(http.ListenAndServe("192.0.2.1:80", egressFirewall{}))
}
