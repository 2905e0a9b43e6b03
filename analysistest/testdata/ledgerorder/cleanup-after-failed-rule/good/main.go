// Command shut runs a hook and exits when its rule fails. That is no run without the rule.
package main

import (
	"log"
	"os"
	"os/exec"
	"strings"
)

func run(argv []string) { log.Print(exec.Command(argv[0], argv[1:]...).Run()) }

func main() {
	if err := exec.Command("iptables", "-A", "OUTPUT", "-j", "DROP").Run(); err != nil {
		run(strings.Fields(os.Getenv("ON_FAILURE")))
		os.Exit(1)
	}
	run(os.Args[1:])
}
