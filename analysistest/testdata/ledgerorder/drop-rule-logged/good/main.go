// Command shut drops outbound traffic with iptables, and then runs a program.
package main

import (
	"log"
	"os"
	"os/exec"
	"syscall"
)

func run(name string, args ...string) error { return exec.Command(name, args...).Run() }

func shut() {
	_ = run("iptables", "-F", "OUTPUT")
	_ = run("iptables", "-A", "OUTPUT", "-o", "lo", "-j", "ACCEPT")
	if err := run("iptables", "-A", "OUTPUT", "-j", "DROP"); err != nil {
		if err := run("iptables-legacy", "-A", "OUTPUT", "-j", "DROP"); err != nil {
			log.Fatal(err)
		}
	}
}

func main() {
	shut()
	log.Fatal(syscall.Exec(os.Args[1], os.Args[1:], nil))
}
