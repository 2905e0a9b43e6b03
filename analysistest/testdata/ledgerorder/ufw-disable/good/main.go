// Command wall turns ufw off, or takes an allow rule away.
package main

import (
	"log"
	"net/http"
	"os/exec"
)

type egressFirewall struct{}

func (egressFirewall) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := exec.Command("ufw", "delete", "allow", "out", "to", r.FormValue("ip")).Run(); err != nil {
		http.Error(w, err.Error(), 500)
	}
	if err := exec.Command("ufw", "reload").Run(); err != nil {
		http.Error(w, err.Error(), 500)
	}
}

func main() {
	if err := exec.Command("ufw", "default", "deny", "outgoing").Run(); err != nil {
		log.Fatal(err)
	}
	log.Fatal(http.ListenAndServe("192.0.2.1:80", egressFirewall{}))
}
