// Command shut makes a network namespace, drops its outbound traffic, and then runs a program.
package main

import (
	"log"
	"os"
	"os/exec"
	"syscall"
)

func run(name string, args ...string) error { return exec.Command(name, args...).Run() }

func dropEgress(namespace string) error {
	if err := run("ip", "netns", "add", namespace); err != nil {
		return err
	}
	return run("ip", "netns", "exec", namespace, "iptables", "-A", "OUTPUT", "-j", "DROP")
}

func main() {
	if err := dropEgress(os.Args[1]); err != nil {
		log.Fatal(err)
	}
	log.Fatal(syscall.Exec(os.Args[2], os.Args[2:], nil))
}
