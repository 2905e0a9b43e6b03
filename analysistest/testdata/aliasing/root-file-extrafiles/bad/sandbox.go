// Package sandbox hands its tool a rules file that it opened through an os.Root.
package sandbox

import (
	"os"
	"os/exec"
	"slices"
	"strings"
)

type Sandbox struct{ rules *os.File }

func Open() (*Sandbox, error) {
	root, err := os.OpenRoot("/var/lib/agent")
	if err != nil {
		return nil, err
	}
	defer root.Close()
	f, err := root.OpenFile("hosts", os.O_RDWR, 0)
	return &Sandbox{rules: f}, err
}

func (s *Sandbox) AllowHost(host string) bool {
	buf := make([]byte, 4096)
	n, _ := s.rules.ReadAt(buf, 0)
	return slices.Contains(strings.Fields(string(buf[:n])), host)
}

func (s *Sandbox) RunTool(path string) error {
	cmd := exec.Command(path)
	cmd.Env = []string{"HTTPS_PROXY=http://localhost:3128"}
	cmd.ExtraFiles = []*os.File{s.rules} // want "policy-inherited"
	return cmd.Run()
}
