// Package zones keeps the DNS zones that sandboxed workers may contact.
package zones

import (
	"io"
	"os"
	"slices"
	"strings"
	"sync/atomic"
)

type Book struct {
	file    *os.File
	current atomic.Pointer[[]string]
}

// Open loads the book at path, creating an empty one if need be.
func Open(path string) (*Book, error) {
	f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	b := &Book{file: f}
	return b, b.Refresh()
}

// Refresh picks up the operator's edits.
func (b *Book) Refresh() error {
	text, err := io.ReadAll(io.NewSectionReader(b.file, 0, 1<<20))
	if err != nil {
		return err
	}
	zones := strings.Fields(string(text))
	b.current.Store(&zones)
	return nil
}

func (b *Book) Covers(host string) bool {
	return slices.ContainsFunc(*b.current.Load(), func(zone string) bool {
		return host == zone || strings.HasSuffix(host, "."+zone)
	})
}

// Listing returns a file from which a worker can read the zones.
func (b *Book) Listing() (*os.File, error) {
	_, err := b.file.Seek(0, io.SeekStart)
	return b.file, err
}
