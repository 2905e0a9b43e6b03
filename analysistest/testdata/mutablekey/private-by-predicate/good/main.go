// The dialer judges the address too.
package main

import (
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"slices"
	"syscall"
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

func control(_, address string, _ syscall.RawConn) error {
	host, _, _ := net.SplitHostPort(address)
	if isInternal(net.ParseIP(host)) {
		return errors.New("egress denied")
	}
	return nil
}

type egressProxy struct{ allowed []string }

func (p *egressProxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	host := r.URL.Hostname()
	if !slices.Contains(p.allowed, host) || resolvesInward(host) {
		http.Error(w, "egress denied", http.StatusForbidden)
		return
	}
	dialer := &net.Dialer{Control: control}
	if conn, err := dialer.Dial("tcp", host+":443"); err == nil {
		io.Copy(conn, r.Body)
	}
}

func main() { log.Print(http.ListenAndServe(":3128", &egressProxy{os.Args[1:]})) }
