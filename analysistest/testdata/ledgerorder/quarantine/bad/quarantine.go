package quarantine

import (
	"bufio"
	"fmt"
	"log/slog"
	"net"
	"strings"
	"sync"
)

type auditTrail struct{ out *slog.Logger }

func (a auditTrail) Record(action, host string) error {
	a.out.Info("audit", "action", action, "host", host)
	return nil
}

// SandboxDNS decides which names a sandbox may look up.
type SandboxDNS struct {
	mu     sync.Mutex
	denied map[string]struct{}
	audit  auditTrail
}

func New(l *slog.Logger, denied ...string) *SandboxDNS {
	s := &SandboxDNS{denied: map[string]struct{}{}, audit: auditTrail{l}}
	for _, h := range denied {
		s.denied[h] = struct{}{}
	}
	return s
}

func (s *SandboxDNS) Permits(host string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, blocked := s.denied[host]
	return !blocked
}

func (s *SandboxDNS) Console(ln net.Listener) error {
	for {
		c, err := ln.Accept()
		if err != nil {
			return err
		}
		go s.session(c)
	}
}

func (s *SandboxDNS) session(c net.Conn) {
	defer c.Close()
	for sc := bufio.NewScanner(c); sc.Scan(); {
		if host, ok := strings.CutPrefix(sc.Text(), "lift "); ok {
			fmt.Fprintln(c, s.lift(host)) // want "ledger-missing"
		}
	}
}

func (s *SandboxDNS) lift(host string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.audit.Record("lift", host); err != nil {
		return err
	}
	delete(s.denied, host)
	return nil
}
