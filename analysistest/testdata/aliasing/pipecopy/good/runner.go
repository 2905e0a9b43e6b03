// Package runner executes package build scripts in a network sandbox.
package runner

import (
	"context"
	"encoding/gob"
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
	"syscall"
)

type NetPolicy struct {
	Mirrors []string
	Offline bool
}

type Sandbox struct {
	Policy NetPolicy
	Root   string
}

func (s *Sandbox) DialContext(ctx context.Context, network, addr string) (net.Conn, error) {
	if s.Policy.Offline || !slices.Contains(s.Policy.Mirrors, addr) {
		return nil, fmt.Errorf("build may not contact %s", addr)
	}
	return new(net.Dialer).DialContext(ctx, network, addr)
}

func (s *Sandbox) Build(ctx context.Context, script string) error {
	r, w, err := os.Pipe()
	if err != nil {
		return err
	}
	defer r.Close()
	go func() {
		defer w.Close()
		gob.NewEncoder(w).Encode(&s.Policy)
	}()

	cmd := exec.CommandContext(ctx, script)
	cmd.Dir = s.Root
	cmd.ExtraFiles = []*os.File{r}
	cmd.Env = []string{"BUILD_POLICY_FD=3"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET}
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", script, err, out)
	}
	return nil
}
