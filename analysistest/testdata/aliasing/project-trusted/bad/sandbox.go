// Package sandbox asks before it uses a project's settings.
package sandbox

import (
	"bufio"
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
	data, _ := os.ReadFile(".agent.json") // want "policy-file"
	if !confirm(".agent.json") {
		return s, nil
	}
	var project settings
	json.Unmarshal(data, &project)
	s.rules.Allow = append(s.rules.Allow, project.Allow...)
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

func confirm(text string) bool {
	fmt.Printf("%s\nUse this? ", text)
	answer, _ := bufio.NewReader(os.Stdin).ReadString('\n')
	return answer == "y\n"
}
