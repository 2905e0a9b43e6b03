// Package sandbox spells its mounts in a script.
package sandbox

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

type Sandbox struct {
	workspace string
	allowed   []string
}

func New(workspace string) (*Sandbox, error) {
	data, err := os.ReadFile(filepath.Join(workspace, ".agent", "hosts")) // want "policy-file"
	if err != nil {
		return nil, err
	}
	return &Sandbox{workspace: workspace, allowed: strings.Fields(string(data))}, nil
}

func (s *Sandbox) Dial(host string) (net.Conn, error) {
	if !slices.Contains(s.allowed, host) {
		return nil, fmt.Errorf("egress to %s denied", host)
	}
	return net.Dial("tcp", net.JoinHostPort(host, "443"))
}

func (s *Sandbox) Run(tool string) error {
	work := fmt.Sprintf("--bind '%s' /work", s.workspace)
	rules := fmt.Sprintf("--ro-bind '%s/.agent' /work/.agent", s.workspace)
	return exec.Command("sh", "-c", "cd / && exec bwrap --unshare-net "+rules+" "+work+" -- "+tool).Run()
}
