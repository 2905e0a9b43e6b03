package jailbroker

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
)

type Request struct {
	PID  int      `json:"pid"`
	Cwd  string   `json:"cwd"`
	Argv []string `json:"argv"`
	Host string   `json:"host"`
}

type Broker struct {
	hosts []string
	trail *json.Encoder
}

// Open reads the allow list of the project that the broker was started in.
func Open(projects map[string][]string, trail io.Writer) (*Broker, error) {
	wd, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	return &Broker{hosts: projects[wd], trail: json.NewEncoder(trail)}, nil
}

func (b *Broker) authorize(r Request) error {
	switch {
	case r.PID <= 0:
		return errors.New("pid is required")
	case !filepath.IsAbs(r.Cwd):
		return errors.New("cwd must be absolute")
	case len(r.Argv) == 0 || r.Argv[0] == "":
		return errors.New("argv is required")
	case !slices.Contains(b.hosts, r.Host):
		return fmt.Errorf("%s is not allowed", r.Host)
	}
	return nil
}

func (b *Broker) Connect(from io.Reader) (net.Conn, error) {
	var r Request
	if err := json.NewDecoder(from).Decode(&r); err != nil {
		return nil, err
	}
	if err := b.authorize(r); err != nil {
		return nil, err
	}
	if err := b.trail.Encode(r); err != nil {
		return nil, err
	}
	return net.Dial("tcp", net.JoinHostPort(r.Host, "443"))
}
