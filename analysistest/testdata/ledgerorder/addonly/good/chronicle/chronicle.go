package chronicle

import (
	"fmt"
	"os"
	"sync"
)

type File struct {
	mu sync.Mutex
	f  *os.File
}

func Open(name string) (*File, error) {
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	return &File{f: f}, nil
}

func (c *File) Add(skill, host string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, err := fmt.Fprintf(c.f, "%q %q\n", skill, host); err != nil {
		return err
	}
	return c.f.Sync()
}
