// Package sandbox fills in a template for its Seatbelt profile.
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
	data, err := os.ReadFile(filepath.Join(workspace, ".agent", "hosts"))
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

var profile = template.Must(template.New("").Parse(`(version 1)
(deny default)
(allow file-read* (subpath "{{.Workspace}}"))
(allow file-write*
{{- range $dir := .Writable}}
  (subpath {{printf "%q" $dir}})
{{- end}})
`))

type paths struct {
	Workspace string
	Writable  []string
}

func (s *Sandbox) Run(tool string) error {
	var text strings.Builder
	if err := render(&text, paths{s.workspace, []string{"/tmp", s.workspace + "/out"}}); err != nil {
		return err
	}
	return exec.Command("sandbox-exec", "-p", text.String(), tool).Run()
}

func render(to *strings.Builder, data any) error { return profile.Execute(to, data) }
