// Package wasmhost gives wasm guests a small, permissioned network API.
package wasmhost

import (
	"context"
	"net"
	"slices"
	"unsafe"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
)

const (
	statusOK uint32 = iota
	statusDenied
	statusFailed
)

type instance struct {
	granted []string
	ask     func(host string) bool
	conns   []net.Conn
}

func text(m api.Module, ptr, n uint32) string {
	b, ok := m.Memory().Read(ptr, n)
	if !ok {
		return ""
	}
	return unsafe.String(unsafe.SliceData(b), len(b))
}

func (in *instance) requestHost(_ context.Context, m api.Module, ptr, n uint32) uint32 {
	host := text(m, ptr, n)
	if host == "" || !in.ask(host) {
		return statusDenied
	}
	in.granted = append(in.granted, host) // want "policy-borrowed" "ledger-missing"
	return statusOK
}

func (in *instance) connect(_ context.Context, m api.Module, ptr, n uint32) uint32 {
	b, ok := m.Memory().Read(ptr, n)
	host := string(b)
	if !ok || !slices.Contains(in.granted, host) {
		return statusDenied
	}
	c, err := net.Dial("tcp", net.JoinHostPort(host, "443"))
	if err != nil {
		return statusFailed
	}
	in.conns = append(in.conns, c)
	return statusOK
}

// Run executes a guest, calling ask for each host that it wants.
func Run(ctx context.Context, wasm []byte, ask func(host string) bool) error {
	rt := wazero.NewRuntime(ctx)
	defer rt.Close(ctx)
	in := &instance{ask: ask}
	_, err := rt.NewHostModuleBuilder("net").
		NewFunctionBuilder().WithFunc(in.requestHost).Export("request_host").
		NewFunctionBuilder().WithFunc(in.connect).Export("connect").
		Instantiate(ctx)
	if err != nil {
		return err
	}
	_, err = rt.Instantiate(ctx, wasm)
	return err
}
