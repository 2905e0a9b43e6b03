package faas

import (
	"bufio"
	"context"
	"net"
	"os"
	"path/filepath"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
)

type Function struct {
	Bundle  string
	Scratch string

	outbound map[string]bool
}

func (f *Function) prepare() error {
	file, err := os.Open(filepath.Join(f.Bundle, "outbound.txt")) // want "policy-file"
	if err != nil {
		return err
	}
	defer file.Close()
	f.outbound = make(map[string]bool)
	sc := bufio.NewScanner(file)
	for sc.Scan() {
		f.outbound[strings.TrimSpace(sc.Text())] = true
	}
	return sc.Err()
}

func (f *Function) ping(_ context.Context, m api.Module, ptr, n uint32) int32 {
	raw, ok := m.Memory().Read(ptr, n)
	host := string(raw)
	if !ok || !f.outbound[host] {
		return -1
	}
	c, err := net.Dial("tcp", net.JoinHostPort(host, "443"))
	if err != nil {
		return -2
	}
	c.Close()
	return 0
}

func (f *Function) Invoke(ctx context.Context, code []byte) error {
	if err := f.prepare(); err != nil {
		return err
	}
	rt := wazero.NewRuntime(ctx)
	defer rt.Close(ctx)
	if _, err := rt.NewHostModuleBuilder("net").NewFunctionBuilder().WithFunc(f.ping).Export("ping").Instantiate(ctx); err != nil {
		return err
	}
	mounts := wazero.NewFSConfig().
		WithDirMount(f.Bundle, "/app").
		WithDirMount(f.Scratch, "/tmp")
	_, err := rt.InstantiateWithConfig(ctx, code, wazero.NewModuleConfig().WithFSConfig(mounts))
	return err
}
