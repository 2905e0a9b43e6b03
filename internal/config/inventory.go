package config

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/policylint/policylint/internal/roles/reviewed"
)

// readInventory lets the file be absent or empty, so that it can be written for the first time.
func (c *Config) readInventory(dir string) error {
	c.inventory, c.noInventory = nil, nil
	if c.Inventory == "" {
		return nil
	}
	file, err := ReadInventory(c.abs(c.Inventory), within(dir, c.Inventory))
	if IsUnwritten(err) {
		c.noInventory, err = err, nil
	}
	c.inventory = file
	return err
}

// ReadInventory reads the reviewed inventory at an absolute path. Errors call it name.
func ReadInventory(path, name string) (*reviewed.File, error) {
	file, err := reviewed.Read(path, name)
	if IsUnwritten(err) {
		err = fmt.Errorf(`%w; create it with "policylint inventory -write %s"`, err, name)
	}
	return file, err
}

// IsUnwritten reports whether an error says that an inventory is absent or empty.
func IsUnwritten(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, reviewed.ErrEmpty)
}

// Reviewed returns the reviewed inventory, or nil if the config names none.
func (c *Config) Reviewed() (*reviewed.File, error) { return c.inventory, c.noInventory }

// WithInventory returns a copy of c that has another inventory.
func (c *Config) WithInventory(file *reviewed.File) *Config {
	other := *c
	other.inventory, other.noInventory = file, nil
	return &other
}
