// Package splice passes a sandbox's redirected TLS traffic on without decrypting it.
package splice

import (
	"bytes"
	"io"
	"log/slog"
	"net"
	"strings"

	"example.com/corpus/mutablekey/hello-original-target/bad/sniff"
)

// SandboxRelay lets through connections to listed server names.
type SandboxRelay struct {
	Names map[string]bool
}

// Serve accepts redirected connections until the listener closes.
func (s *SandboxRelay) Serve(ln *net.TCPListener) error {
	for {
		conn, err := ln.AcceptTCP()
		if err != nil {
			return err
		}
		go s.carry(conn)
	}
}

func (s *SandboxRelay) carry(conn *net.TCPConn) {
	defer conn.Close()
	target, err := sniff.Original(conn)
	if err != nil {
		return
	}
	name, consumed := sniff.Hello(conn)
	if !s.Names[strings.ToLower(name)] {
		slog.Warn("refused", "name", name, "target", target)
		return
	}
	up, err := net.Dial("tcp", target.String()) // want "key-host"
	if err != nil {
		return
	}
	defer up.Close()
	go io.Copy(up, io.MultiReader(bytes.NewReader(consumed), conn))
	io.Copy(conn, up)
}
