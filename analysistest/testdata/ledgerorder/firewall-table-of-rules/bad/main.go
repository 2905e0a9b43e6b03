// The firewall's rules stand in a table of structs.
package main

import (
	"log"
	"os"
	"os/exec"
)

var rules = []struct {
	chain string
	args  []string
}{
	{"OUTPUT", []string{"-p", "udp", "-j", "DROP"}},
	{"OUTPUT", []string{"-p", "tcp", "-j", "REJECT"}},
}

func setUp() error {
	for _, rule := range rules {
		if err := exec.Command("iptables", append([]string{"-A", rule.chain}, rule.args...)...).Run(); err != nil {
			return err
		}
	}
	return nil
}

func main() {
	if err := setUp(); err != nil { // want "fail-open"
		log.Print(err)
	}
	log.Print(exec.Command(os.Args[1]).Run())
}
