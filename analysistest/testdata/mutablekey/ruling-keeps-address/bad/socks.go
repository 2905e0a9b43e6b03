// Package socks answers the connect requests of a SOCKS5 session.
package socks

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"log/slog"
	"net"

	"example.com/corpus/mutablekey/ruling-keeps-address/bad/judge"
)

// Server connects clients to the destinations that its bench passes.
type Server struct {
	Bench  *judge.EgressBench
	dialer net.Dialer
}

func reply(w io.Writer, code byte) { w.Write([]byte{5, code, 0, 1, 0, 0, 0, 0, 0, 0}) }

// Connect serves one request that names a domain.
func (s *Server) Connect(ctx context.Context, client net.Conn) error {
	var head [5]byte
	if _, err := io.ReadFull(client, head[:]); err != nil {
		return err
	}
	rest := make([]byte, int(head[4])+2)
	if _, err := io.ReadFull(client, rest); err != nil {
		return err
	}
	ruling := s.Bench.Rule(ctx, string(rest[:head[4]]), binary.BigEndian.Uint16(rest[head[4]:]))
	if !ruling.Pass {
		reply(client, 2)
		return errors.New(ruling.Why)
	}
	slog.Info("connecting", "asked", ruling.Asked, "found", ruling.Found)
	remote, err := s.dialer.DialContext(ctx, "tcp", ruling.Asked) // want "key-host"
	if err != nil {
		reply(client, 4)
		return err
	}
	defer remote.Close()
	reply(client, 0)
	go io.Copy(remote, client)
	_, err = io.Copy(client, remote)
	return err
}
