package candidates

import (
	"errors"
	"path/filepath"
	"slices"
)

type Z struct{ a, b []string }

// The same test as in connect, but what it tests is resolved as a file.
func (z *Z) enter(target string) error { // want rejected
	if !slices.Contains(z.a, target) {
		return errors.New("denied")
	}
	_, err := filepath.Abs(target)
	return err
}

func (z *Z) connect(target string) error { // want certain
	if !slices.Contains(z.b, target) {
		return errors.New("denied")
	}
	return nil
}
