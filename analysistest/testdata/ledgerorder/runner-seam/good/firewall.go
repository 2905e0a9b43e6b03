// Package firewall keeps the egress rules of a sandbox in nftables.
package firewall

import (
	"fmt"
	"os/exec"
	"strings"
)

// A Table leaves it to its importer to say when rules are loaded.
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
	return cmd.Run()
}
