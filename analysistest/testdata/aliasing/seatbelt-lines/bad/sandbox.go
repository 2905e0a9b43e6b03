// Package sandbox writes a Seatbelt profile line by line.
package sandbox

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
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
	var profile strings.Builder
	profile.WriteString("(version 1)\n(deny default)\n(allow file-read*\n")
	fmt.Fprintf(&profile, "  (subpath %q))\n", "/usr")
	profile.WriteString("(allow file-write*\n")
	fmt.Fprintf(&profile, "  (subpath %s))\n", strconv.Quote(s.workspace))
	return exec.Command("sandbox-exec", "-p", profile.String(), tool).Run()
}
