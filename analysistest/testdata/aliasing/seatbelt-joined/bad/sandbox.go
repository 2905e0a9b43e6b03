// Package sandbox joins the filters of a Seatbelt rule.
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

func subpath(dir string) string { return `(subpath "` + strings.ReplaceAll(dir, `"`, `\"`) + `")` }

func (s *Sandbox) Run(tool string) error {
	filters := []string{subpath("/tmp/tool"), subpath(s.workspace)}
	rules := []string{"(version 1)", "(allow file-write* " + strings.Join(filters, " ") + ")"}
	return exec.Command("sandbox-exec", "-p", strings.Join(rules, "\n"), tool).Run()
}
