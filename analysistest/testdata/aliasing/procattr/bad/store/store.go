// Package store persists the destinations a user has agreed to.
package store

import (
	"bufio"
	"io"
	"os"
)

type Consents struct{ f *os.File }

func Open(path string) (*Consents, error) {
	f, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	return &Consents{f: f}, nil
}

func (c *Consents) Handle() *os.File { return c.f }

func (c *Consents) Permitted(host string) bool {
	sc := bufio.NewScanner(io.NewSectionReader(c.f, 0, 1<<20))
	for sc.Scan() {
		if sc.Text() == host {
			return true
		}
	}
	return false
}
