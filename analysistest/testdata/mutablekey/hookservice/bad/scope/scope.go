package scope

import (
	"path/filepath"
)

type Config struct {
	TrustedDirs  map[string]bool
	AllowedHosts map[string]bool
}

func (c *Config) Evaluate(dir, host string) string {
	if c.TrustedDirs[filepath.Clean(dir)] { // want "key-cwd"
		return "allow"
	}
	if c.AllowedHosts[host] {
		return "allow"
	}
	return "deny"
}
