// Command shut runs its tool and its clean-up in a sandbox, and only cleans up when its rule has failed.
package main

import (
	"log"
	"os"
	"os/exec"
)

func confined(tool []string) error {
	if err := exec.Command("iptables", "-A", "OUTPUT", "-j", "DROP").Run(); err != nil {
		start([]string{"--bind", "/", "/", os.Getenv("CLEANUP")})
		return err
	}
	return start(tool)
}

func start(tool []string) error { return exec.Command("bwrap", tool...).Run() }

func main() { log.Fatal(confined(os.Args[1:])) }
