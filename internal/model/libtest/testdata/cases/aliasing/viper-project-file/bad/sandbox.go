// Package sandbox reads its rules with viper.
package sandbox

import (
	"context"
	"fmt"
	"net"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/spf13/viper"
	"golang.org/x/sys/unix"
)

type Sandbox struct {
	workspace string
	allowed   []string
}

func New(workspace string) (*Sandbox, error) {
	v := viper.New()
	v.SetConfigFile(filepath.Join(workspace, "agent.yml"))
	if err := v.ReadInConfig(); err != nil { // want policy-file
		return nil, err
	}
	return &Sandbox{workspace: workspace, allowed: v.GetStringSlice("allowed_hosts")}, nil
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
	return cmd.Run()
}
