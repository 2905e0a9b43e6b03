// Package config is read once, when the gateway starts.
package config

import (
	"os"
	"path/filepath"
	"strings"
)

type Config struct {
	Project      string
	AllowedHosts map[string][]string
}

func Load() (*Config, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	c := &Config{Project: filepath.Base(dir), AllowedHosts: map[string][]string{}}
	for _, pair := range strings.Fields(os.Getenv("GATEWAY_HOSTS")) {
		project, host, _ := strings.Cut(pair, "=")
		c.AllowedHosts[project] = append(c.AllowedHosts[project], host)
	}
	return c, nil
}
