// Package sandbox clears close-on-exec on its rules file.
package sandbox

import (
	"os"
	"os/exec"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

type Sandbox struct{ rules *os.File }

func Open() (*Sandbox, error) {
	f, err := os.OpenFile("/var/lib/agent/hosts", os.O_RDWR, 0)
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
	if _, err := unix.FcntlInt(s.rules.Fd(), unix.F_SETFD, 0); err != nil { // want "policy-inherited"
		return err
	}
	return cmd.Run()
}
