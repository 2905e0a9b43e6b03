// A handler changes the firewall of a running sidecar, by way of the container engine.
package main

import (
	"log"
	"net/http"
	"os"
	"os/exec"
)

func inSidecar(command []string) error {
	args := append([]string{"exec", "sandbox-net"}, command...)
	return exec.Command(os.Getenv("ENGINE"), args...).Run()
}

func addRule(program, host, verdict string) error {
	return inSidecar([]string{program, "-A", "OUTPUT", "-d", host, "-j", verdict})
}

func main() {
	http.HandleFunc("/rules", func(w http.ResponseWriter, r *http.Request) {
		if err := addRule("iptables", r.FormValue("host"), "ACCEPT"); err != nil { // want "ledger-missing"
			http.Error(w, err.Error(), http.StatusInternalServerError)
		}
	})
	log.Fatal(http.ListenAndServe("127.0.0.1:7001", nil))
}
