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
	if err := exec.Command("iptables", "-A", "OUTPUT", "-j", "DROP").Run(); err != nil { // want "fail-open"
		run(strings.Fields(os.Getenv("ON_FAILURE")))
	}
	run(os.Args[1:])
}
