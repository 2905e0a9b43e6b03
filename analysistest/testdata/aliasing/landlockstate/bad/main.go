// Command confine restricts itself and then becomes the given program.
package main

import (
	"encoding/json"
	"log"
	"os"
	"syscall"

	"github.com/landlock-lsm/go-landlock/landlock"
)

const stateDir = "/var/lib/confine"

type profile struct {
	ConnectPorts []uint16 `json:"connect_ports"`
}

func readProfile() (profile, error) {
	var p profile
	doc, err := os.ReadFile(stateDir + "/profiles/current.json") // want "policy-file"
	if err != nil {
		return p, err
	}
	err = json.Unmarshal(doc, &p)
	return p, err
}

func main() {
	if len(os.Args) < 2 {
		log.Fatal("usage: confine PROGRAM [ARG...]")
	}
	p, err := readProfile()
	if err != nil {
		log.Fatal(err)
	}
	rules := []landlock.Rule{
		landlock.RODirs("/usr", "/lib", "/etc"),
		landlock.RWDirs("/tmp", stateDir),
	}
	for _, port := range p.ConnectPorts {
		rules = append(rules, landlock.ConnectTCP(port))
	}
	if err := landlock.V4.Restrict(rules...); err != nil {
		log.Fatal(err)
	}
	log.Fatal(syscall.Exec(os.Args[1], os.Args[1:], os.Environ()))
}
