// A predicate resolves the name and judges its addresses, and the name is dialled.
package main

import (
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"slices"
)

func isLocal(ip net.IP) bool { return ip.IsLoopback() || ip.IsPrivate() }

func isInternal(ip net.IP) bool { return ip == nil || isLocal(ip) }

func resolvesInward(host string) bool {
	ips, err := net.LookupIP(host)
	if err != nil {
		return true
	}
	inward := false
	for _, ip := range ips {
		if isInternal(ip) {
			inward = true
		}
	}
	return inward
}

type egressProxy struct{ allowed []string }

func (p *egressProxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	host := r.URL.Hostname()
	if !slices.Contains(p.allowed, host) || resolvesInward(host) {
		http.Error(w, "egress denied", http.StatusForbidden)
		return
	}
	dialer := &net.Dialer{}
	if conn, err := dialer.Dial("tcp", host+":443"); err == nil { // want "key-host"
		io.Copy(conn, r.Body)
	}
}

func main() { log.Print(http.ListenAndServe(":3128", &egressProxy{os.Args[1:]})) }
