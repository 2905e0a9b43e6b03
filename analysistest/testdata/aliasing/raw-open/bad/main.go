// Command fence runs a program as nobody, behind a proxy that refuses listed hosts.
package main

import (
	"bufio"
	"flag"
	"fmt"
	"io"
	"log"
	"math"
	"net"
	"net/http"
	"net/http/httputil"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

type blocklist struct {
	f *os.File
}

func openBlocklist(path string) (*blocklist, error) {
	fd, err := unix.Open(path, unix.O_RDWR|unix.O_APPEND|unix.O_CREAT|unix.O_NOFOLLOW, 0o600) // want "policy-inherited"
	if err != nil {
		return nil, &os.PathError{Op: "open", Path: path, Err: err}
	}
	return &blocklist{f: os.NewFile(uintptr(fd), path)}, nil
}

func (b *blocklist) add(host string) error {
	_, err := fmt.Fprintln(b.f, host)
	return err
}

func (b *blocklist) blocks(host string) bool {
	lines := bufio.NewScanner(io.NewSectionReader(b.f, 0, math.MaxInt64))
	for lines.Scan() {
		if lines.Text() == host {
			return true
		}
	}
	return lines.Err() != nil
}

func egressProxy(list *blocklist) http.HandlerFunc {
	forward := &httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}}
	return func(w http.ResponseWriter, r *http.Request) {
		if list.blocks(r.URL.Hostname()) {
			http.Error(w, "host is blocked", http.StatusForbidden)
			return
		}
		forward.ServeHTTP(w, r)
	}
}

func main() {
	list, err := openBlocklist("/var/lib/fence/blocked")
	if err != nil {
		log.Fatal(err)
	}
	flag.Func("block", "block `host` from now on", list.add)
	flag.Parse()
	if flag.NArg() == 0 {
		return
	}

	ln, err := net.Listen("tcp", "localhost:0")
	if err != nil {
		log.Fatal(err)
	}
	go http.Serve(ln, egressProxy(list))

	cmd := exec.Command(flag.Arg(0), flag.Args()[1:]...)
	cmd.Env = []string{"HTTP_PROXY=http://" + ln.Addr().String()}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
	if err := cmd.Run(); err != nil {
		log.Fatal(err)
	}
}
