// Command portjail runs a program behind a proxy that only reaches chosen ports.
package main

import (
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"os"
	"os/exec"
	"strconv"

	"golang.org/x/sys/unix"
)

type egressProxy struct {
	allowedPorts []byte
	forward      httputil.ReverseProxy
}

func (p *egressProxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	port, err := strconv.ParseUint(r.URL.Port(), 10, 16)
	if err != nil || p.allowedPorts[port] == 0 {
		http.Error(w, "port not allowed", http.StatusForbidden)
		return
	}
	p.forward.ServeHTTP(w, r)
}

func main() {
	ports := make([]byte, 1<<16)
	ports[8080], ports[8443] = 1, 1

	f, err := os.OpenFile("/dev/shm/portjail.ports", os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		log.Fatal(err)
	}
	if err := f.Truncate(int64(len(ports))); err != nil {
		log.Fatal(err)
	}
	table, err := unix.Mmap(int(f.Fd()), 0, len(ports), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED) // want "policy-mapped"
	if err != nil {
		log.Fatal(err)
	}
	f.Close()
	copy(table, ports)

	proxy := &egressProxy{allowedPorts: table}
	proxy.forward.Rewrite = func(*httputil.ProxyRequest) {}
	ln, err := net.Listen("tcp", "localhost:0")
	if err != nil {
		log.Fatal(err)
	}
	go http.Serve(ln, proxy)

	cmd := exec.Command(os.Args[1], os.Args[2:]...)
	cmd.Env = []string{"HTTP_PROXY=http://" + ln.Addr().String()}
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		log.Fatal(err)
	}
}
