package netconf

import (
	"encoding/json"
	"os"
	"path/filepath"
)

type File struct {
	AllowedDomains []string `json:"allowed_domains"`
}

func Load(dir string) (*File, error) {
	raw, err := os.ReadFile(filepath.Join(dir, ".coder", "network.json"))
	if err != nil {
		return nil, err
	}
	var f File
	if err := json.Unmarshal(raw, &f); err != nil {
		return nil, err
	}
	return &f, nil
}
