// Command portjail runs a program behind a CONNECT proxy limited to some ports.
package main

import (
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strconv"

	"golang.org/x/sys/unix"
)

const tablePath = "/dev/shm/portjail.table"

type gate struct{ allowedPorts []byte }

func (g *gate) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	port, err := strconv.ParseUint(r.URL.Port(), 10, 16)
	if err != nil || g.allowedPorts[port] == 0 {
		http.Error(w, "port denied", http.StatusForbidden)
		return
	}
	up, err := net.Dial("tcp", r.URL.Host)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer up.Close()
	down, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer down.Close()
	io.WriteString(down, "HTTP/1.1 200 OK\r\n\r\n")
	go io.Copy(up, down)
	io.Copy(down, up)
}

func publish(table []byte) ([]byte, error) {
	f, err := os.OpenFile(tablePath, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if err := f.Truncate(int64(len(table))); err != nil {
		return nil, err
	}
	mem, err := unix.Mmap(int(f.Fd()), 0, len(table), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		return nil, err
	}
	copy(mem, table)
	return mem, unix.Mprotect(mem, unix.PROT_READ)
}

func main() {
	table := make([]byte, 1<<16)
	table[443], table[9418] = 1, 1
	mem, err := publish(table)
	if err != nil {
		log.Fatal(err)
	}
	defer unix.Munmap(mem)
	ln, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	go http.Serve(ln, &gate{allowedPorts: table})

	cmd := exec.Command(os.Args[1], os.Args[2:]...)
	cmd.Env = []string{"HTTPS_PROXY=http://" + ln.Addr().String(), "PORTJAIL_TABLE=" + tablePath}
	if err := cmd.Run(); err != nil {
		log.Print(err)
	}
}
