// Command shut runs its tool and its clean-up in a sandbox, and starts the tool although its rule has failed.
package main

import (
	"log"
	"os"
	"os/exec"
)

func confined(tool []string) error {
	if err := exec.Command("iptables", "-A", "OUTPUT", "-j", "DROP").Run(); err != nil { // want "fail-open"
		cmd := exec.Command("bwrap", tool...)
		cmd.Start()
		return cmd.Wait()
	}
	return start(tool)
}

func start(tool []string) error { return exec.Command("bwrap", tool...).Run() }

func main() { log.Fatal(confined(os.Args[1:])) }
