package main

import (
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"

	"github.com/landlock-lsm/go-landlock/landlock"

	"example.com/corpus/aliasing/landlock-home/bad/layout"
	"example.com/corpus/aliasing/landlock-home/bad/outbound"
)

func confine(home layout.Home) error {
	return landlock.V3.RestrictPaths(
		landlock.RODirs("/usr", "/lib", "/etc"),
		landlock.RWDirs(home.Root()),
	)
}

func main() {
	home := layout.Home("/srv/toolbox")
	sites, err := outbound.Load(home.Conf())
	if err != nil {
		log.Fatal(err)
	}
	ln, err := net.Listen("tcp", "localhost:0")
	if err != nil {
		log.Fatal(err)
	}
	go http.Serve(ln, sites)

	if err := confine(home); err != nil {
		log.Fatal(err)
	}
	cmd := exec.Command(os.Args[1], os.Args[2:]...)
	cmd.Env = []string{
		"HTTP_PROXY=http://" + ln.Addr().String(),
		"XDG_CACHE_HOME=" + home.Cache(),
		"PROJECTS=" + home.Projects(),
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		log.Fatal(err)
	}
}
