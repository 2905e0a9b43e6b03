// Package sandbox gives its Seatbelt profile a parameter.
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
	const profile = `(version 1) (deny default) (allow file-read* (subpath (param "ROOT"))) (allow file-write* (subpath (param "ROOT")))`
	return exec.Command("sandbox-exec", "-D", "ROOT="+s.workspace, "-D", "SCRATCH=/tmp/tool", "-p", profile, tool).Run()
}
