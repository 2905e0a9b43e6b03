package tally

import (
	"fmt"
	"os"
	"sync"
	"syscall"
)

type Ledger struct {
	mu sync.Mutex
	f  *os.File
}

func Open(path string) (*Ledger, error) {
	f, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY|syscall.O_DSYNC, 0o600)
	if err != nil {
		return nil, err
	}
	return &Ledger{f: f}, nil
}

func (l *Ledger) Add(tool, host string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	_, err := fmt.Fprintf(l.f, "%q %q\n", tool, host)
	return err
}
