// Package firewall keeps the egress rules of a sandbox in nftables.
package firewall

import (
	"fmt"
	"net/http"
	"os/exec"
	"strings"
)

// A Table loads whatever address a request names.
type Table struct {
	run func(script string) error
}

func New() *Table { return &Table{run: runScript} }

func (t *Table) Apply(address string) error {
	return t.run(fmt.Sprintf("add rule inet sandbox egress ip daddr %s accept", address))
}

func runScript(script string) error {
	cmd := exec.Command("nft", "-f", "-")
	cmd.Stdin = strings.NewReader(script)
	return cmd.Run() // want "ledger-missing"
}

func (t *Table) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := t.Apply(r.FormValue("address")); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}
