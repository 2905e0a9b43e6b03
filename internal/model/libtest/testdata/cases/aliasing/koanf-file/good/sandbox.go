// Package sandbox reads its rules with koanf.
package sandbox

import (
	"fmt"
	"net"
	"os/exec"
	"slices"

	"github.com/knadh/koanf/providers/file"
	"github.com/knadh/koanf/v2"
)

type Sandbox struct {
	Allowed []string
}

func Run(workspace, tool string) (*Sandbox, error) {
	s := &Sandbox{}
	k := koanf.New(".")
	if err := k.Load(file.Provider("/etc/agent.yml"), nil); err != nil {
		return nil, err
	}
	if err := k.Unmarshal("", s); err != nil {
		return nil, err
	}

	return s, exec.Command("bwrap", "--bind", workspace, workspace, tool).Run()
}

func (s *Sandbox) Dial(host string) (net.Conn, error) {
	if !slices.Contains(s.Allowed, host) {
		return nil, fmt.Errorf("egress to %s denied", host)
	}
	return net.Dial("tcp", net.JoinHostPort(host, "443"))
}
