// Package config finds, reads and applies a project's settings.
package config

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/reviewed"
	"github.com/policylint/policylint/internal/rule"
	"github.com/policylint/policylint/internal/rule/check"
	"github.com/policylint/policylint/internal/text/textfile"
	"github.com/policylint/policylint/internal/text/yamlfile"
)

// A Config holds a project's settings. The zero value holds the defaults.
//
// Decoding it, from YAML or JSON, checks each value. One that does not come
// from Load or Discover needs a call to Resolve.
type Config struct {
	Strict  bool              `yaml:"strict" json:"strict"`
	Disable []Selector        `yaml:"disable" json:"disable"`
	Exclude []Pattern         `yaml:"exclude" json:"exclude"`
	Roles   map[Role][]Symbol `yaml:"roles" json:"roles"`
	Models  []string          `yaml:"models" json:"models"`
	Levels  `yaml:",inline"`

	Tolerate []ImportPattern `yaml:"tolerate" json:"tolerate"`

	Inventory string     `yaml:"inventory" json:"inventory"`
	Baseline  string     `yaml:"baseline" json:"baseline"`
	Tags      []Tag      `yaml:"tags" json:"tags"`
	Platforms []Platform `yaml:"platforms" json:"platforms"`

	path        string // absolute; empty unless it comes from a file
	dir         string // absolute; the paths and patterns are relative to it
	inventory   *reviewed.File
	noInventory error // why the inventory that is named is nil
	models      *model.Set
	modelSums   [][sha256.Size]byte
}

// Resolve anchors the relative paths of c at dir, and reads its model files and its inventory.
func (c *Config) Resolve(dir string) (err error) {
	if c.dir, err = filepath.Abs(dir); err != nil {
		return err
	}
	c.models, c.modelSums = nil, nil
	for _, name := range c.Models {
		name = within(dir, name)
		data, err := textfile.Read(name, yamlfile.MaxSize)
		if err != nil {
			return fmt.Errorf("models: %w", err)
		}
		if c.models == nil {
			c.models = model.Builtin()
		}
		if c.models, err = c.models.With(name, data); err != nil {
			return err
		}
		c.modelSums = append(c.modelSums, sha256.Sum256(data))
	}
	return c.readInventory(dir)
}

// within returns the path of a file that a config in dir names.
func within(dir, name string) string {
	name = filepath.FromSlash(slashed(name))
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}

func (c *Config) abs(name string) string { return within(c.dir, name) }

// Path returns the absolute path of the config file, or "" if there is none.
func (c *Config) Path() string { return c.path }

// BaselinePath returns the absolute path of the baseline, or "" if the config names none.
func (c *Config) BaselinePath() string {
	if c.Baseline == "" {
		return ""
	}
	return c.abs(c.Baseline)
}

// Options returns the settings that the analysis itself needs.
func (c *Config) Options() check.Options {
	roles := make(map[string][]string, len(c.Roles))
	for role, symbols := range c.Roles {
		for _, symbol := range symbols {
			roles[string(role)] = append(roles[string(role)], string(symbol))
		}
	}
	disabled := slices.DeleteFunc(rule.IDs(), func(id string) bool { return !c.Disabled(id) })
	return check.Options{Strict: c.Strict, Models: c.models, Roles: roles, Inventory: c.inventory, Disabled: disabled}
}

// Digest returns a hash of the settings and of the content of the model files and the inventory.
// It does not depend on where the project is checked out.
func (c *Config) Digest() string {
	h := sha256.New()
	fmt.Fprintf(h, "%t %q %q %q %x %q %q %q", c.Strict, c.Disable, c.Exclude, c.Roles, c.modelSums, c.Levels.digest(), c.Tolerate, c.Inventory)
	if c.inventory != nil {
		h.Write(c.inventory.Text)
	}
	return hex.EncodeToString(h.Sum(nil))
}

// Disabled reports whether the rule id, or its whole pass, is switched off.
func (c *Config) Disabled(id string) bool {
	return slices.Contains(c.Disable, Selector(id)) || slices.Contains(c.Disable, Selector(rule.PassOf(id)))
}

// Excluded reports whether findings in the file at an absolute path are left out.
func (c *Config) Excluded(path string) bool {
	rel, err := filepath.Rel(c.dir, path)
	if err != nil {
		return false
	}
	return slices.ContainsFunc(c.Exclude, func(p Pattern) bool { return p.matches(filepath.ToSlash(rel)) })
}

// Tolerates reports whether the load errors of the package with an import path are accepted.
func (c *Config) Tolerates(path string) bool {
	return slices.ContainsFunc(c.Tolerate, func(p ImportPattern) bool { return p.matches(path) })
}
