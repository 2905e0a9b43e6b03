// Package sandbox fills in a template for its Seatbelt profile from a map.
package sandbox

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"text/template"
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

const profile = `(version 1)
(deny default)
{{with .Work}}(allow file-write* (subpath "{{.}}")){{end}}
(deny file-write* (subpath "{{.Work}}/{{.Kept}}"))
`

func (s *Sandbox) Run(tool string) error {
	t, err := template.New("").Parse(profile)
	if err != nil {
		return err
	}
	var text strings.Builder
	if err := t.Execute(&text, map[string]any{"Work": s.workspace, "Kept": ".git", "Unused": ".agent"}); err != nil {
		return err
	}
	return exec.Command("sandbox-exec", "-p", text.String(), tool).Run()
}
