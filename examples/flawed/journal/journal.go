// Package journal keeps the record of who granted what.
package journal

import (
	"fmt"
	"os"
)

// A File is an append-only record of grants.
type File struct {
	file *os.File
}

// Open opens the named journal, creating it if need be.
func Open(name string) (*File, error) {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	return &File{file: file}, nil
}

// Append records that operator granted host, and returns once that is on disk.
func (f *File) Append(operator, host string) error {
	if _, err := fmt.Fprintf(f.file, "%q granted %q\n", operator, host); err != nil {
		return err
	}
	return f.file.Sync()
}

// Close closes the journal.
func (f *File) Close() error {
	return f.file.Close()
}
