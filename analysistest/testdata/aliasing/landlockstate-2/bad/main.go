package main

import (
	"encoding/json"
	"flag"
	"log"
	"os"
	"slices"
	"syscall"

	"github.com/landlock-lsm/go-landlock/landlock"
)

const (
	stateDir  = "/var/lib/renderbox"
	portsFile = stateDir + "/conf/ports.json"
)

type profile struct {
	ConnectPorts []uint16 `json:"connect"`
}

func (p profile) allowsPort(port uint16) bool { return slices.Contains(p.ConnectPorts, port) }

func readProfile() (p profile, err error) {
	data, err := os.ReadFile(portsFile) // want "policy-file"
	if err != nil {
		return p, err
	}
	err = json.Unmarshal(data, &p)
	return p, err
}

func main() {
	farm := flag.Uint("farm-port", 7100, "port of the render farm")
	flag.Parse()
	p, err := readProfile()
	if err != nil {
		log.Fatal(err)
	}
	if !p.allowsPort(uint16(*farm)) {
		log.Fatalf("egress to port %d is denied", *farm)
	}
	rules := []landlock.Rule{
		landlock.RODirs("/usr", "/lib"),
		landlock.RWDirs(stateDir),
	}
	for _, port := range p.ConnectPorts {
		rules = append(rules, landlock.ConnectTCP(port))
	}
	if err := landlock.V5.Restrict(rules...); err != nil {
		log.Fatal(err)
	}
	log.Fatal(syscall.Exec(flag.Arg(0), flag.Args(), nil))
}
