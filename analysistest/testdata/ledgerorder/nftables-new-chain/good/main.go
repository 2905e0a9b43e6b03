// Command pens makes a chain for each sandbox that asks. An empty one lets nothing through.
package main

import (
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"

	"github.com/google/nftables"
)

var table = &nftables.Table{Name: "sandbox", Family: nftables.TableFamilyINet}

func pen(w http.ResponseWriter, r *http.Request) {
	conn := new(nftables.Conn)
	conn.AddChain(&nftables.Chain{Table: table, Name: "egress-" + r.FormValue("sandbox")})
	if err := conn.Flush(); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}

func main() {
	go exec.Command("bwrap", os.Args[1:]...).Run()
	l, err := net.Listen("unix", "/run/pens.sock")
	if err != nil {
		log.Fatal(err)
	}
	log.Fatal(http.Serve(l, http.HandlerFunc(pen)))
}
