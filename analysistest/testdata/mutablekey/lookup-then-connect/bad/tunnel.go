// Package tunnel is the CONNECT proxy through which a sandbox reaches the network.
package tunnel

import (
	"io"
	"net"
	"net/http"
	"time"
)

// Egress refuses tunnels into the fenced ranges.
type Egress struct {
	Fenced []*net.IPNet
}

func (e *Egress) fenced(ip net.IP) bool {
	for _, block := range e.Fenced {
		if block.Contains(ip) {
			return true
		}
	}
	return false
}

func (e *Egress) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	host, port, err := net.SplitHostPort(r.Host)
	if err != nil || r.Method != http.MethodConnect {
		http.Error(w, "expected CONNECT host:port", http.StatusBadRequest)
		return
	}
	ips, err := net.LookupIP(host)
	if err != nil || len(ips) == 0 {
		http.Error(w, "no such host", http.StatusBadGateway)
		return
	}
	for _, ip := range ips {
		if e.fenced(ip) {
			http.Error(w, "fenced range", http.StatusForbidden)
			return
		}
	}
	far, err := net.DialTimeout("tcp", net.JoinHostPort(host, port), 10*time.Second) // want "key-host"
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer far.Close()
	near, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer near.Close()
	io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
	go io.Copy(far, near)
	io.Copy(near, far)
}
