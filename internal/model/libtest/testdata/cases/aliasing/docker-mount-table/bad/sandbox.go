// Package sandbox copies its mounts from a table.
package sandbox

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/docker/docker/api/types/mount"
)

type Sandbox struct {
	workspace string
	allowed   []string
}

func New(workspace string) (*Sandbox, error) {
	data, err := os.ReadFile(filepath.Join(workspace, ".agent", "hosts")) // want policy-file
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

type share struct {
	from, to string
	locked   bool
}

func (s *Sandbox) Mounts() (mounts []mount.Mount) {
	for _, each := range []share{{from: s.workspace, to: "/work"}, {from: "/var/cache/tool", to: "/cache"}} {
		mounts = append(mounts, mount.Mount{Type: mount.TypeBind, Source: each.from, Target: each.to, ReadOnly: each.locked})
	}
	return mounts
}
