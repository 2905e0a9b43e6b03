// Package egress reads the requests inside the tunnels of a sandbox.
package egress

import (
	"io"
	"net"
	"net/http"
)

type Proxy struct{ Listed map[string]bool }

func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !p.Listed[r.Host] {
		http.Error(w, "denied", http.StatusForbidden)
		return
	}
	conn, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer conn.Close()
	inner, err := http.ReadRequest(buffered.Reader)
	if err != nil {
		return
	}
	upstream, err := net.Dial("tcp", inner.Host) // want "key-host"
	if err != nil {
		return
	}
	defer upstream.Close()
	inner.Write(upstream)
	io.Copy(conn, upstream)
}
