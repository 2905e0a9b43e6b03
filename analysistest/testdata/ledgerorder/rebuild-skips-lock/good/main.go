// Command egress keeps a table of nftables for a sandbox.
package main

import (
	"fmt"
	"log"
	"net/http"
	"os/exec"
	"strings"
	"sync"
)

type firewall struct{ mu sync.Mutex }

func nft(script string) error {
	cmd := exec.Command("nft", "-f", "-")
	cmd.Stdin = strings.NewReader(script)
	return cmd.Run()
}

func (f *firewall) rebuild(addr string) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	script := "flush table inet sandbox\nadd rule inet sandbox output ip daddr " + addr + " accept\n"
	return nft(script)
}

func (f *firewall) block(addr string) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	return nft("insert rule inet sandbox output ip daddr " + addr + " drop\n")
}

func main() {
	f := new(firewall)
	http.HandleFunc("PUT /rules", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, f.rebuild(r.FormValue("addr"))) // want "ledger-missing"
	})
	http.HandleFunc("POST /blocks", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, f.block(r.FormValue("addr")))
	})
	log.Fatal(http.ListenAndServe("10.0.0.1:80", nil))
}
