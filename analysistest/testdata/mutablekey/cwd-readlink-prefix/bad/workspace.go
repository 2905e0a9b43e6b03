// Package workspace confines coding agents, each to the hosts that its project needs.
package workspace

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
)

type Project struct {
	Root         string
	Owner        uint32
	AllowedHosts []string
}

type Supervisor struct {
	Projects []Project
}

func (s *Supervisor) StartAgent(p Project, argv []string) (*exec.Cmd, error) {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = p.Root
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags: syscall.CLONE_NEWNET,
		Credential: &syscall.Credential{Uid: p.Owner, Gid: p.Owner},
	}
	return cmd, cmd.Start()
}

// AllowEgress reports whether the peer may connect to host.
func (s *Supervisor) AllowEgress(peer *syscall.Ucred, host string) bool {
	dir, err := os.Readlink(fmt.Sprintf("/proc/%d/cwd", peer.Pid))
	if err != nil {
		return false
	}
	for _, p := range s.Projects {
		if strings.HasPrefix(dir+"/", p.Root+"/") { // want "key-cwd"
			return slices.Contains(p.AllowedHosts, host)
		}
	}
	return false
}

// Names lists the roots of the known projects.
func (s *Supervisor) Names() []string {
	var roots []string
	for _, p := range s.Projects {
		roots = append(roots, p.Root)
	}
	return roots
}
