package main

import (
	"flag"
	"log"
	"net"
	"os"
	"os/exec"
	"path/filepath"

	"example.com/corpus/aliasing/checkoutconf/bad/egress"
	"example.com/corpus/aliasing/checkoutconf/bad/netconf"
)

func run(checkout string, argv []string) error {
	rules, err := netconf.Load(checkout)
	if err != nil {
		return err
	}
	ln, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	defer ln.Close()
	go egress.Serve(ln, rules)

	agent := exec.Command(argv[0], argv[1:]...)
	agent.Dir = checkout
	agent.Env = append(os.Environ(), "HTTP_PROXY=http://"+ln.Addr().String())
	return agent.Run()
}

func main() {
	flag.Parse()
	if err := run(filepath.Join("/srv/checkouts", "current"), flag.Args()); err != nil {
		log.Fatal(err)
	}
}
