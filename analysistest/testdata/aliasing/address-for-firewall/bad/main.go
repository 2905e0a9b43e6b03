// Command fence lets its tool out to an address that it reads from the tool's directory.
package main

import (
	"log"
	"os"
	"os/exec"
	"syscall"

	"github.com/coreos/go-iptables/iptables"
)

func main() {
	address, err := os.ReadFile("/srv/work/address.txt") // want "policy-file"
	if err != nil {
		log.Fatal(err)
	}
	tables, err := iptables.New()
	if err != nil {
		log.Fatal(err)
	}
	if err := tables.Append("filter", "OUTPUT", "-d", string(address), "-j", "ACCEPT"); err != nil {
		log.Fatal(err)
	}
	cmd := exec.Command(os.Args[1])
	cmd.Dir = "/srv/work"
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNS}
	log.Fatal(cmd.Run())
}
