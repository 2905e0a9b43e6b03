// Command berth starts a container whose only way out is a proxy socket.
package main

import (
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"

	"example.com/corpus/aliasing/socket-in-mount/bad/reach"
	"example.com/corpus/aliasing/socket-in-mount/bad/steer"
)

type layout struct{ root string }

func (l layout) exchange() string    { return filepath.Join(l.root, "exchange") }
func (l layout) proxySocket() string { return filepath.Join(l.exchange(), "proxy.sock") }
func (l layout) steerSocket() string { return filepath.Join(l.exchange(), "steer.sock") }

func serve(socket string, h http.Handler) {
	ln, err := net.Listen("unix", socket)
	if err != nil {
		log.Fatal(err)
	}
	go http.Serve(ln, h)
}

func main() {
	dirs := layout{root: "/var/lib/berth"}
	if err := os.MkdirAll(dirs.exchange(), 0o755); err != nil {
		log.Fatal(err)
	}
	list := new(reach.EgressList)
	serve(dirs.proxySocket(), list)
	serve(dirs.steerSocket(), steer.Routes(list))

	cmd := exec.Command("docker", "run", "--rm", "--network", "none",
		"-v", dirs.exchange()+":/run/berth",
		"-e", "HTTP_PROXY=unix:///run/berth/proxy.sock", "worker:stable")
	if err := cmd.Run(); err != nil {
		log.Fatal(err)
	}
}
