package conf

import (
	"encoding/json"
	"os"
)

type Settings struct {
	Listen    string
	Verbose   bool
	DenyHosts map[string]string
}

func Read(name string) (*Settings, error) {
	b, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	s := new(Settings)
	return s, json.Unmarshal(b, s)
}
