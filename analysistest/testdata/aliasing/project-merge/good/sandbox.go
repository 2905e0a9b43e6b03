// Package sandbox merges a project's settings over the user's.
package sandbox

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

type settings struct {
	Allow []string `json:"allow"`
	Deny  []string `json:"deny"`
}

type Sandbox struct{ rules settings }

func Load() (*Sandbox, error) {
	dir, err := os.UserConfigDir()
	if err != nil {
		return nil, err
	}
	s := &Sandbox{}
	own, _ := os.ReadFile(filepath.Join(dir, "agent.json"))
	json.Unmarshal(own, &s.rules)
	data, _ := os.ReadFile(".agent.json")
	var project settings
	json.Unmarshal(data, &project) // want "fail-open"
	s.rules.Deny = append(s.rules.Deny, project.Deny...)
	return s, nil
}

func (s *Sandbox) Dial(host string) (net.Conn, error) {
	if slices.Contains(s.rules.Deny, host) || !slices.Contains(s.rules.Allow, host) {
		return nil, fmt.Errorf("egress to %s denied", host)
	}
	return net.Dial("tcp", net.JoinHostPort(host, "443"))
}

func (s *Sandbox) Run(tool string) error {
	return exec.Command("bwrap", "--ro-bind", "/usr", "/usr", "--unshare-net", tool).Run()
}
