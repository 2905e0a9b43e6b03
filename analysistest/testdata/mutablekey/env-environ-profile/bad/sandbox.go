// Package sandbox starts tools under a named profile and checks where they connect.
package sandbox

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
)

type Policy struct {
	Account uint32
	Domains []string
}

type Runtime struct {
	Profiles map[string]Policy
}

func (r *Runtime) Start(profile, path string) (*exec.Cmd, error) {
	p, ok := r.Profiles[profile]
	if !ok {
		return nil, fmt.Errorf("no profile %q", profile)
	}
	cmd := exec.Command(path)
	cmd.Env = []string{"SANDBOX_PROFILE=" + profile}
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags: syscall.CLONE_NEWNET,
		Credential: &syscall.Credential{Uid: p.Account, Gid: p.Account},
	}
	return cmd, cmd.Start()
}

// CheckConnect returns nil if the peer may connect to host.
func (r *Runtime) CheckConnect(peer *syscall.Ucred, host string) error {
	data, err := os.ReadFile(fmt.Sprintf("/proc/%d/environ", peer.Pid))
	if err != nil {
		return err
	}
	var profile string
	for _, entry := range strings.Split(string(data), "\x00") {
		if value, ok := strings.CutPrefix(entry, "SANDBOX_PROFILE="); ok {
			profile = value
		}
	}
	policy := r.Profiles[profile] // want "key-env"
	if !slices.Contains(policy.Domains, host) {
		return fmt.Errorf("connect to %s denied", host)
	}
	return nil
}
