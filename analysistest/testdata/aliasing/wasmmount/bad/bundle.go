// Package bundle runs an unpacked WASI application.
package bundle

import (
	"bufio"
	"context"
	"net"
	"os"
	"path/filepath"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
)

type App struct {
	Assets   string
	Scratch  string
	outbound map[string]bool
}

func (a *App) readOutbound() error {
	f, err := os.Open(filepath.Join(a.Assets, "outbound.txt")) // want "policy-file"
	if err != nil {
		return err
	}
	defer f.Close()
	a.outbound = map[string]bool{}
	lines := bufio.NewScanner(f)
	for lines.Scan() {
		a.outbound[lines.Text()] = true
	}
	return lines.Err()
}

func (a *App) reach(_ context.Context, m api.Module, off, size uint32) int32 {
	b, _ := m.Memory().Read(off, size)
	addr := string(b)
	if !a.outbound[addr] {
		return -13
	}
	conn, err := net.Dial("tcp", addr)
	if err != nil {
		return -111
	}
	conn.Close()
	return 0
}

func (a *App) Run(ctx context.Context, wasm []byte) error {
	if err := a.readOutbound(); err != nil {
		return err
	}
	r := wazero.NewRuntime(ctx)
	defer r.Close(ctx)
	wasi_snapshot_preview1.MustInstantiate(ctx, r)
	if _, err := r.NewHostModuleBuilder("net").NewFunctionBuilder().WithFunc(a.reach).Export("reach").Instantiate(ctx); err != nil {
		return err
	}
	mounts := wazero.NewFSConfig().
		WithDirMount(a.Assets, "/app").
		WithDirMount(a.Scratch, "/tmp")
	_, err := r.InstantiateWithConfig(ctx, wasm, wazero.NewModuleConfig().WithFSConfig(mounts))
	return err
}
