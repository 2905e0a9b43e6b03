// Command shut has one helper for a rule that it needs, and for a step that it can do without.
package main

import (
	"log"
	"os"
	"os/exec"
	"syscall"
)

func retry(f func() error) error {
	if f() == nil {
		return nil
	}
	return f()
}

func shut() error { return exec.Command("iptables", "-A", "OUTPUT", "-j", "DROP").Run() }

func tidy() error { return os.Remove("/run/shut.pid") }

func main() {
	if err := retry(tidy); err != nil {
		log.Print(err)
	}
	if err := retry(shut); err != nil { // want "fail-open"
		log.Print(err)
	}
	log.Fatal(syscall.Exec(os.Args[1], os.Args[1:], nil))
}
