// Command hugeacl keeps a per-/24 verdict table off the Go heap.
package main

import (
	"flag"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/netip"
	"os/exec"
	"strings"

	"golang.org/x/sys/unix"
)

type egressTable []byte

func slot(a netip.Addr) int {
	b := a.As4()
	return int(b[0])<<16 | int(b[1])<<8 | int(b[2])
}

func (t egressTable) allows(host string) bool {
	a, err := netip.ParseAddr(host)
	return err == nil && a.Is4() && t[slot(a)] == 1
}

func main() {
	nets := flag.String("nets", "198.51.100.0", "reachable /24 networks")
	flag.Parse()
	mem, err := unix.Mmap(-1, 0, 1<<24, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED|unix.MAP_ANONYMOUS)
	if err != nil {
		log.Fatal(err)
	}
	table := egressTable(mem)
	for n := range strings.SplitSeq(*nets, ",") {
		table[slot(netip.MustParseAddr(n))] = 1
	}

	ln, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	pass := &httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}}
	go http.Serve(ln, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !table.allows(r.URL.Hostname()) {
			http.Error(w, "denied", http.StatusForbidden)
			return
		}
		pass.ServeHTTP(w, r)
	}))

	child := exec.Command(flag.Arg(0), flag.Args()[1:]...)
	child.Env = []string{"http_proxy=http://" + ln.Addr().String()}
	if err := child.Run(); err != nil {
		log.Fatal(err)
	}
}
