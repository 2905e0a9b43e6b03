// Command wall blocks outbound traffic with pf, and then runs a program.
package main

import (
	"log"
	"os"
	"os/exec"
	"strings"
	"syscall"
)

func main() {
	cmd := exec.Command("pfctl", "-ef", "-")
	cmd.Stdin = strings.NewReader("block drop out all\n")
	if err := cmd.Run(); err != nil { // want "fail-open"
		log.Print(err)
	}
	log.Fatal(syscall.Exec(os.Args[1], os.Args[1:], nil))
}
