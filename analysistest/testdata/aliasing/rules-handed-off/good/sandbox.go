// Package sandbox serializes its rules for a proxy that runs as a second process.
package sandbox

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
)

type handOff struct {
	Hosts []string `json:"hosts"`
}

type Proxy struct {
	Allowed []string `json:"hosts"`
	Listen  string   `json:"listen"`
}

func NewProxy() (*Proxy, error) {
	p := &Proxy{}
	return p, json.NewDecoder(os.Stdin).Decode(p)
}

func (p *Proxy) Dial(host string) (net.Conn, error) {
	if !slices.Contains(p.Allowed, host) {
		return nil, fmt.Errorf("egress to %s denied", host)
	}
	return net.Dial("tcp", net.JoinHostPort(host, "443"))
}

func Run(workspace, tool string, proxy *os.File) error {
	data, err := os.ReadFile("/etc/agent/hosts")
	if err != nil {
		return err
	}
	if err := json.NewEncoder(proxy).Encode(handOff{Hosts: strings.Fields(string(data))}); err != nil {
		return err
	}
	return exec.Command("docker", "run", "-v", workspace+":/work", tool).Run()
}
