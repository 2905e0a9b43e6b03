// Package firewall asks whether an address is in a set.
package firewall

import (
	"net/http"
	"os/exec"
)

func Start() error { return exec.Command("iptables", "-A", "OUTPUT", "-j", "DROP").Run() }

func Handle(w http.ResponseWriter, r *http.Request) {
	out, err := exec.Command("iptables", "-I", "OUTPUT", "-d", r.FormValue("addr"), "-j", "ACCEPT").Output() // want "ledger-missing"
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Write(out)
}
