package main

import (
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"os"
	"os/exec"
	"strings"
	"syscall"
)

type allowlist map[string]bool

func (a allowlist) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !a[r.URL.Hostname()] {
		http.Error(w, "egress denied", http.StatusForbidden)
		return
	}
	(&httputil.ReverseProxy{Director: func(*http.Request) {}}).ServeHTTP(w, r)
}

func main() {
	fd, err := syscall.Open("/etc/tether/allow", syscall.O_RDWR|syscall.O_CREAT, 0o600)
	if err != nil {
		log.Fatal(err)
	}
	buf := make([]byte, 32<<10)
	n, err := syscall.Read(fd, buf)
	syscall.Close(fd)
	if err != nil {
		log.Fatal(err)
	}
	hosts := allowlist{}
	for _, h := range strings.Fields(string(buf[:n])) {
		hosts[h] = true
	}

	ln, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	go http.Serve(ln, hosts)

	tool := exec.Command(os.Args[1], os.Args[2:]...)
	tool.Dir = "/var/tmp/tether"
	tool.Env = []string{"HTTP_PROXY=http://" + ln.Addr().String()}
	tool.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWPID}
	if err := tool.Run(); err != nil {
		log.Fatal(err)
	}
}
