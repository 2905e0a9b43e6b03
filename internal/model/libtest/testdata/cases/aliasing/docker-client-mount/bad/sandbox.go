// Package sandbox runs its tool in a container with the workspace bound into it.
package sandbox

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/mount"
	"github.com/docker/docker/client"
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
	docker, err := client.NewClientWithOpts(client.FromEnv)
	if err != nil {
		return err
	}
	host := &container.HostConfig{Mounts: []mount.Mount{{Type: mount.TypeBind, Source: s.workspace, Target: "/work"}}}
	made, err := docker.ContainerCreate(ctx, &container.Config{Image: "toolbox", Cmd: []string{path}}, host, nil, nil, "")
	if err != nil {
		return err
	}
	return docker.ContainerStart(ctx, made.ID, container.StartOptions{})
}
