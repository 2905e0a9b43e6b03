package book

import (
	"log/slog"
	"net/netip"
	"os"
	"path/filepath"
)

type Book struct{ f *os.File }

func Open(dir string) (*Book, error) {
	f, err := os.OpenFile(filepath.Join(dir, "grants.log"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o640)
	if err != nil {
		return nil, err
	}
	return &Book{f: f}, nil
}

func (b *Book) put(line string) error {
	if _, err := b.f.WriteString(line + "\n"); err != nil {
		return err
	}
	return b.f.Sync()
}

func (b *Book) Enter(job string, p netip.Prefix) {
	if err := b.put(job + " " + p.String()); err != nil {
		slog.Warn("grant book", "err", err)
	}
}
