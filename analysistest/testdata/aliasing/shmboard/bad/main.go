package main

import (
	"bytes"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"os"
	"os/exec"
	"syscall"
)

const boardPath = "/dev/shm/buildjail.hosts"

type egressProxy struct {
	hosts []byte
	next  http.Handler
}

func (p *egressProxy) allowed(host string) bool {
	for line := range bytes.SplitSeq(p.hosts, []byte("\n")) {
		if len(line) > 0 && string(line) == host {
			return true
		}
	}
	return false
}

func (p *egressProxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !p.allowed(r.URL.Hostname()) {
		http.Error(w, "host not allowed", http.StatusForbidden)
		return
	}
	p.next.ServeHTTP(w, r)
}

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

func main() {
	list := must(os.ReadFile("/etc/buildjail/hosts"))
	f := must(os.OpenFile(boardPath, os.O_RDWR|os.O_CREATE|os.O_TRUNC, 0o644))
	must(f.Write(list))
	board := must(syscall.Mmap(int(f.Fd()), 0, len(list), syscall.PROT_READ, syscall.MAP_SHARED)) // want "policy-mapped"
	f.Close()

	p := &egressProxy{next: &httputil.ReverseProxy{Director: func(*http.Request) {}}}
	p.hosts = board
	ln := must(net.Listen("tcp", "127.0.0.1:0"))
	go http.Serve(ln, p)

	build := exec.Command(os.Args[1], os.Args[2:]...)
	build.Env = []string{"HTTP_PROXY=http://" + ln.Addr().String(), "HOSTS_BOARD=" + boardPath}
	build.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWPID | syscall.CLONE_NEWUTS}
	if err := build.Run(); err != nil {
		log.Fatal(err)
	}
}
