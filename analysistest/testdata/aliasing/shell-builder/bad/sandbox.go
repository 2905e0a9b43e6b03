// Package sandbox writes its script to a buffer.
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

func (s *Sandbox) script(image string) string {
	var b strings.Builder
	b.WriteString("docker run ")
	for _, dir := range []string{"/tmp", s.workspace} {
		fmt.Fprintf(&b, "-v %s:%s ", dir, dir)
	}
	b.WriteString(image)
	return b.String()
}

func (s *Sandbox) Run(image string) error {
	return exec.Command("sudo", "sh", "-c", s.script(image)).Run()
}
