// Command wall loads the rules of a pf anchor, or only parses them.
package main

import (
	"log"
	"net/http"
	"os/exec"
	"strings"
)

type egressFirewall struct{}

func (egressFirewall) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	cmd := exec.Command("pfctl", "-a", "wall", "-nf", "-")
	cmd.Stdin = strings.NewReader("block out all\npass out proto tcp to " + r.FormValue("ip") + "\n")
	if err := cmd.Run(); err != nil {
		http.Error(w, err.Error(), 500)
	}
}

func main() {
	if err := exec.Command("pfctl", "-E").Run(); err != nil {
		log.Fatal(err)
	}
	log.Fatal(http.ListenAndServe("192.0.2.1:80", egressFirewall{}))
}
