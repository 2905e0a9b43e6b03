// Package sandbox opens its rules with openat2.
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
	fd, err := unix.Openat2(unix.AT_FDCWD, "/var/lib/agent/hosts", &unix.OpenHow{Flags: unix.O_RDWR, Resolve: unix.RESOLVE_NO_SYMLINKS}) // want "policy-inherited"
	if err != nil {
		return nil, err
	}
	return &Sandbox{rules: os.NewFile(uintptr(fd), "hosts")}, nil
}

func (s *Sandbox) AllowHost(host string) bool {
	buf := make([]byte, 4096)
	n, _ := s.rules.ReadAt(buf, 0)
	return slices.Contains(strings.Fields(string(buf[:n])), host)
}

func (s *Sandbox) RunTool(path string) error {
	cmd := exec.Command(path)
	cmd.Env = []string{"HTTPS_PROXY=http://localhost:3128"}
	return cmd.Run()
}
