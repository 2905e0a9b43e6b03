package egress

import (
	"context"
	"encoding/json"
	"log"
	"os"
	"sync"
)

type grant struct{ Tool, Host string }

type spool struct {
	pending chan grant
	out     *os.File
}

func (s *spool) submit(ctx context.Context, g grant) error {
	select {
	case s.pending <- g:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *spool) drain() {
	enc := json.NewEncoder(s.out)
	for g := range s.pending {
		if err := enc.Encode(g); err != nil {
			log.Fatal(err)
		}
		if err := s.out.Sync(); err != nil {
			log.Fatal(err)
		}
	}
}

type Guard struct {
	ledger  *spool
	allowed sync.Map
}

func NewGuard(ledgerFile *os.File) *Guard {
	s := &spool{pending: make(chan grant, 256), out: ledgerFile}
	go s.drain()
	return &Guard{ledger: s}
}

func (g *Guard) Allowed(tool, host string) bool {
	_, ok := g.allowed.Load(grant{tool, host})
	return ok
}

func (g *Guard) Grant(ctx context.Context, tool, host string) error {
	entry := grant{tool, host}
	if err := g.ledger.submit(ctx, entry); err != nil {
		return err
	}
	g.allowed.Store(entry, true) // want "ledger-volatile"
	return nil
}
