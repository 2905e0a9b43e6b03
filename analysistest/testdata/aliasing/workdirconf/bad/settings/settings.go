package settings

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
)

type Network struct {
	Allow []string `json:"allow"`
}

func Load(base string) (*Network, error) {
	data, err := os.ReadFile(filepath.Join(base, ".coder", "network.json")) // want "policy-file"
	if err != nil {
		return nil, err
	}
	n := new(Network)
	return n, json.Unmarshal(data, n)
}

func (n *Network) Allows(host string) bool { return slices.Contains(n.Allow, host) }
