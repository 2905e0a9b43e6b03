// A failed lookup skips the test, and another client's hook does not cover this dial.
package main

import (
	"errors"
	"log"
	"net"
	"net/http"
	"os"
	"slices"
	"syscall"
)

func isLocal(ip net.IP) bool { return ip.IsLoopback() || ip.IsPrivate() }

func isInternal(ip net.IP) bool { return ip == nil || isLocal(ip) }

var updates = &net.Dialer{Control: func(_, address string, _ syscall.RawConn) error {
	host, _, _ := net.SplitHostPort(address)
	if isInternal(net.ParseIP(host)) {
		return errors.New("no updates from there")
	}
	return nil
}}

type egressProxy struct{ allowed []string }

func (p *egressProxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	host := r.URL.Hostname()
	if !slices.Contains(p.allowed, host) {
		http.Error(w, "egress denied", http.StatusForbidden)
		return
	}
	ips, err := net.LookupIP(host) // want "fail-open"
	if err == nil && isInternal(ips[0]) {
		return
	}
	net.Dial("tcp", host+":443") // want "key-host"
}

func main() {
	go updates.Dial("tcp", "updates.example.com:443")
	log.Print(http.ListenAndServe(":3128", &egressProxy{os.Args[1:]}))
}
