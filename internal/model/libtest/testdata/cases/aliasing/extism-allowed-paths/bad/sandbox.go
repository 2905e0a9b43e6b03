// Package sandbox runs an Extism plugin that may write the workspace.
package sandbox

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"

	extism "github.com/extism/go-sdk"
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
	manifest := extism.Manifest{Wasm: []extism.Wasm{extism.WasmFile{Path: path}}, AllowedPaths: map[string]string{s.workspace: "/work"}}
	p, err := extism.NewPlugin(ctx, manifest, extism.PluginConfig{EnableWasi: true}, nil)
	if err != nil {
		return err
	}
	_, _, err = p.Call("run", nil)
	return err
}
