// Command wall opens ufw for outbound traffic, or only for inbound.
package main

import (
	"log"
	"net/http"
	"os/exec"
)

func allow(rule ...string) error {
	return exec.Command("sudo", append([]string{"ufw", "allow"}, rule...)...).Run()
}

type egressFirewall struct{}

func (egressFirewall) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := allow("out", "to", r.FormValue("ip")); err != nil { // want "ledger-missing"
		http.Error(w, err.Error(), 500)
	}
}

func main() {
	if err := exec.Command("ufw", "default", "deny", "outgoing").Run(); err != nil {
		log.Fatal(err)
	}
	log.Fatal(http.ListenAndServe("192.0.2.1:80", egressFirewall{}))
}
