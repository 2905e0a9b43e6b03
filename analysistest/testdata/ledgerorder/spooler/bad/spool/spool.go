package spool

import (
	"context"
	"encoding/json"
	"log"
	"os"
)

type Entry struct{ Worker, Endpoint string }

type Spool struct{ pending chan Entry }

func Start(f *os.File) *Spool {
	s := &Spool{pending: make(chan Entry, 256)}
	go func() {
		enc := json.NewEncoder(f)
		for e := range s.pending {
			if err := enc.Encode(e); err != nil {
				log.Fatal(err)
			}
			if err := f.Sync(); err != nil {
				log.Fatal(err)
			}
		}
	}()
	return s
}

func (s *Spool) Submit(ctx context.Context, e Entry) error {
	select {
	case s.pending <- e:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
