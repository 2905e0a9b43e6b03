package config

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/policylint/policylint/internal/config/workspace"
	"github.com/policylint/policylint/internal/text/textfile"
	"github.com/policylint/policylint/internal/text/yamlfile"
)

// Load reads a config file and the model files that it names.
func Load(path string) (*Config, error) {
	data, err := textfile.Read(path, yamlfile.MaxSize)
	if err != nil {
		return nil, fmt.Errorf("config: %w", err)
	}
	c := new(Config)
	if err := yamlfile.Decode(path, data, c); err != nil {
		return nil, err
	}
	if err := c.Resolve(filepath.Dir(path)); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	c.path = filepath.Join(c.dir, filepath.Base(path))
	return c, nil
}

// Discover loads the config file that governs dir, or returns the defaults if
// there is none. The search goes up from the root of the module that holds dir,
// so that all packages of a module get the same settings in every host.
func Discover(dir string) (*Config, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	for dir := range workspace.Upwards(cmp.Or(workspace.Module(dir), dir)) {
		yml, yaml := filepath.Join(dir, ".policylint.yml"), filepath.Join(dir, ".policylint.yaml")
		switch {
		case exists(yml) && exists(yaml):
			return nil, fmt.Errorf("%s holds both .policylint.yml and .policylint.yaml; keep one", dir)
		case exists(yml):
			return Load(yml)
		case exists(yaml):
			return Load(yaml)
		}
	}
	return new(Config), nil
}

// exists counts a dangling link, so that reading it gives an error and not the defaults.
func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
