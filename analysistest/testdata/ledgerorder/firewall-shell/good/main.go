package main

import (
	"log"
	"net/http"
	"os/exec"
)

type egressFirewall struct{}

func (egressFirewall) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	ip := r.FormValue("ip")
	_ = ip
	if err := exec.Command("iptables", "-Z", "OUTPUT").Run(); err != nil {
		http.Error(w, err.Error(), 500)
	}
}
func main() {
	if err := exec.Command("iptables", "-A", "OUTPUT", "-j", "DROP").Run(); err != nil {
		log.Fatal(err)
	}
	http.ListenAndServe("192.0.2.1:80", egressFirewall{})
}
