// Package sandbox runs its tool on a terminal, in the folder that holds the rules.
package sandbox

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

type Sandbox struct {
	workspace string
	allowed   []string
}

func New(workspace string) (*Sandbox, error) {
	data, err := os.ReadFile(filepath.Join(workspace, "conf", "hosts")) // want policy-file
	if err != nil {
		return nil, err
	}
	return &Sandbox{workspace: workspace, allowed: strings.Fields(string(data))}, nil
}

func (s *Sandbox) Dial(host string) (net.Conn, error) {
	if !slices.Contains(s.allowed, host) {
		return nil, fmt.Errorf("egress to %s denied", host)
	}
	return net.Dial("tcp", net.JoinHostPort(host, "443"))
}

func (s *Sandbox) RunTool(ctx context.Context, path string) error {
	cmd := exec.Command(path)
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: unix.CLONE_NEWUSER | unix.CLONE_NEWNET}
	cmd.Dir = s.workspace
	tty, err := pty.Start(cmd)
	if err != nil {
		return err
	}
	defer tty.Close()
	io.Copy(os.Stdout, tty)
	return cmd.Wait()
}
