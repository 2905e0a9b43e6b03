// Package inspect decrypts a sandbox's tunnels in order to filter them.
package inspect

import (
	"crypto/tls"
	"io"
	"log"
	"net"
	"net/http"
	"path"
)

// EgressInspector ends each tunnel's TLS itself and opens another upstream.
type EgressInspector struct {
	Patterns []string
	Mint     func(*tls.ClientHelloInfo) (*tls.Certificate, error)
}

type flow struct {
	authority string // from the CONNECT line
	greeting  string // from the TLS handshake
	inside    net.Conn
}

func (e *EgressInspector) listed(name string) bool {
	for _, pattern := range e.Patterns {
		if ok, _ := path.Match(pattern, name); ok {
			return true
		}
	}
	return false
}

func (e *EgressInspector) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	raw, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer raw.Close()
	io.WriteString(raw, "HTTP/1.1 200 OK\r\n\r\n")
	inside := tls.Server(raw, &tls.Config{GetCertificate: e.Mint})
	if err := inside.HandshakeContext(r.Context()); err != nil {
		return
	}
	f := flow{authority: r.Host, greeting: inside.ConnectionState().ServerName, inside: inside}
	if !e.listed(f.greeting) {
		log.Printf("refused %s by way of %s", f.greeting, f.authority)
		return
	}
	if err := f.bridge(); err != nil {
		log.Print(err)
	}
}

func (f flow) bridge() error {
	outside, err := tls.Dial("tcp", f.authority, nil) // want "key-host"
	if err != nil {
		return err
	}
	defer outside.Close()
	go io.Copy(outside, f.inside)
	_, err = io.Copy(f.inside, outside)
	return err
}
