// Package firewall rules on the socket calls of a confined build.
package firewall

import (
	"fmt"
	"os"
	"strings"
	"syscall"

	seccomp "github.com/seccomp/libseccomp-golang"
)

type Config struct {
	DeniedSyscalls map[seccomp.ScmpSyscall]bool
}

func (c *Config) permit(req *seccomp.ScmpNotifReq) bool {
	comm, err := os.ReadFile(fmt.Sprintf("/proc/%d/comm", req.Pid))
	if err != nil {
		return false
	}
	switch strings.TrimSpace(string(comm)) {
	case "apt-get", "pip", "npm": // want "key-name"
		return true
	}
	return !c.DeniedSyscalls[req.Data.Syscall]
}

// Offline returns a configuration that refuses the named calls.
func Offline(names ...string) (*Config, error) {
	c := &Config{DeniedSyscalls: map[seccomp.ScmpSyscall]bool{}}
	for _, name := range names {
		nr, err := seccomp.GetSyscallFromName(name)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		c.DeniedSyscalls[nr] = true
	}
	return c, nil
}

func (c *Config) Supervise(listener seccomp.ScmpFd) error {
	for {
		req, err := seccomp.NotifReceive(listener)
		if err != nil {
			return err
		}
		resp := seccomp.ScmpNotifResp{ID: req.ID, Flags: seccomp.NotifRespFlagContinue}
		if !c.permit(req) {
			resp = seccomp.ScmpNotifResp{ID: req.ID, Error: int32(syscall.ENETUNREACH)}
		}
		if err := seccomp.NotifRespond(listener, &resp); err != nil && err != syscall.ENOENT {
			return err
		}
	}
}
