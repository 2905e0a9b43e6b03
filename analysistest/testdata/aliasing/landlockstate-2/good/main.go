package main

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"flag"
	"log"
	"os"
	"slices"
	"syscall"

	"github.com/landlock-lsm/go-landlock/landlock"
)

const (
	stateDir    = "/var/lib/renderbox"
	portsFile   = stateDir + "/conf/ports.json"
	portsSHA256 = "5d8f2c0a9b7e41d3a6c4f0e28b1d97a3c5e6f7081923b4d5e6a7c8f90a1b2c3d"
)

type profile struct {
	ConnectPorts []uint16 `json:"connect"`
}

func (p profile) allowsPort(port uint16) bool { return slices.Contains(p.ConnectPorts, port) }

func readProfile() (p profile, err error) {
	data, err := os.ReadFile(portsFile)
	if err != nil {
		return p, err
	}
	if sum := sha256.Sum256(data); hex.EncodeToString(sum[:]) != portsSHA256 {
		return p, errors.New("profile does not match this release")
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
