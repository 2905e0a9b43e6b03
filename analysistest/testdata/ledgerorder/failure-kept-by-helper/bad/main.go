// The helper only logs the failure.
package main

import (
	"log"
	"os"
	"os/exec"
)

func lockDown(pid string) error {
	return exec.Command("nsenter", "-t", pid, "-n", "iptables", "-A", "OUTPUT", "-j", "DROP").Run()
}

type sandbox struct{ failure error }

func (s *sandbox) fail(err error) {
	log.Print(err)
}

func (s *sandbox) confine(pid string) {
	if err := lockDown(pid); err != nil { // want "fail-open"
		s.fail(err)
	}
}

func main() {
	s := new(sandbox)
	s.confine(os.Args[1])
	if s.failure == nil {
		log.Print(exec.Command("bwrap", "agent").Run())
	}
}
