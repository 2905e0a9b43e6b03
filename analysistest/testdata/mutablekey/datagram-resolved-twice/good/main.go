// It goes to the address that was judged.
package main

import (
	"log"
	"net"
	"net/http"
	"os"
	"slices"
)

func isLocal(ip net.IP) bool { return ip.IsLoopback() || ip.IsPrivate() }

func isInternal(ip net.IP) bool { return ip == nil || isLocal(ip) }

type egressProxy struct {
	allowed []string
	socket  net.PacketConn
}

func (p *egressProxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	host := r.URL.Hostname()
	if !slices.Contains(p.allowed, host) {
		http.Error(w, "egress denied", http.StatusForbidden)
		return
	}
	judged, err := net.ResolveUDPAddr("udp", host+":53")
	if err != nil || isInternal(judged.IP) {
		return
	}
	p.socket.WriteTo([]byte("ping"), judged)
}

func main() {
	socket, _ := net.ListenPacket("udp", ":0")
	log.Print(http.ListenAndServe(":3128", &egressProxy{os.Args[1:], socket}))
}
