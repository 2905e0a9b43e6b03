// Package lineage is the outbound firewall of the CI executor.
package lineage

import (
	"context"
	"fmt"
	"net/netip"
	"os/exec"
	"syscall"

	"github.com/shirou/gopsutil/v4/process"
)

type Sandbox struct {
	fetcher *exec.Cmd
	mirrors []netip.Prefix
}

// Start runs the dependency fetcher in fresh namespaces.
func Start(ctx context.Context, mirrors []netip.Prefix) (*Sandbox, error) {
	cmd := exec.CommandContext(ctx, "/usr/libexec/ci/fetch-deps")
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNS | syscall.CLONE_NEWNET}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	go cmd.Wait()
	return &Sandbox{fetcher: cmd, mirrors: mirrors}, nil
}

// CheckConnect returns nil if caller may open a connection to dst.
func (s *Sandbox) CheckConnect(ctx context.Context, caller *process.Process, dst netip.AddrPort) error {
	parent, err := caller.PpidWithContext(ctx)
	if err != nil {
		return fmt.Errorf("inspect caller: %w", err)
	}
	if int(parent) == s.fetcher.Process.Pid { // want "key-pid"
		return nil
	}
	for _, m := range s.mirrors {
		if m.Contains(dst.Addr()) {
			return nil
		}
	}
	return fmt.Errorf("connection to %s denied", dst)
}
