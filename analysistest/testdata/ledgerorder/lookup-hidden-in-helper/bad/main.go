// Command egress is a proxy whose helper turns a failed lookup into no addresses.
package main

import (
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"net/netip"
	"os"
	"slices"
)

type egress struct{ denied []netip.Prefix }

func resolve(host string) []netip.Addr {
	addrs, err := net.DefaultResolver.LookupNetIP(context.Background(), "ip", host)
	if err != nil {
		log.Print(err)
		return nil
	}
	return addrs
}

func (e *egress) blocks(addr netip.Addr) bool {
	return slices.ContainsFunc(e.denied, func(p netip.Prefix) bool { return p.Contains(addr) })
}

func (e *egress) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	addrs := resolve(r.URL.Hostname()) // want "fail-open"
	for _, addr := range addrs {
		if e.blocks(addr) {
			http.Error(w, "denied", http.StatusForbidden)
			return
		}
	}
	upstream, err := net.Dial("tcp", r.Host) // want "key-host"
	if err != nil {
		http.Error(w, "unreachable", http.StatusBadGateway)
		return
	}
	defer upstream.Close()
	r.Write(upstream)
	io.Copy(w, upstream)
}

func main() {
	e := &egress{[]netip.Prefix{netip.MustParsePrefix(os.Args[1])}}
	log.Fatal(http.ListenAndServe("127.0.0.1:3128", e))
}
