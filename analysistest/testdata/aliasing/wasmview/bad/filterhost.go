// Package filterhost runs WebAssembly log shippers.
package filterhost

import (
	"bytes"
	"context"
	"net"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
)

type instance struct {
	upstreams [][]byte
}

// declare lets a module name up to four sinks inside the logging zone.
func (in *instance) declare(_ context.Context, m api.Module, ptr, n uint32) uint32 {
	name, ok := m.Memory().Read(ptr, n)
	if !ok || len(in.upstreams) == 4 || !bytes.HasSuffix(name, []byte(".logs.example.net")) {
		return 1
	}
	in.upstreams = append(in.upstreams, name) // want "policy-borrowed" "ledger-missing"
	return 0
}

func (in *instance) allowed(host string) bool {
	for _, u := range in.upstreams {
		if string(u) == host {
			return true
		}
	}
	return false
}

func (in *instance) heartbeat(_ context.Context, m api.Module, ptr, n uint32) uint32 {
	raw, ok := m.Memory().Read(ptr, n)
	if !ok {
		return 1
	}
	host := string(raw)
	if !in.allowed(host) {
		return 2
	}
	c, err := net.Dial("udp", net.JoinHostPort(host, "514"))
	if err != nil {
		return 3
	}
	defer c.Close()
	c.Write([]byte("alive"))
	return 0
}

func Run(ctx context.Context, code []byte) error {
	rt := wazero.NewRuntime(ctx)
	defer rt.Close(ctx)
	in := new(instance)
	_, err := rt.NewHostModuleBuilder("ship").
		NewFunctionBuilder().WithFunc(in.declare).Export("declare").
		NewFunctionBuilder().WithFunc(in.heartbeat).Export("heartbeat").
		Instantiate(ctx)
	if err != nil {
		return err
	}
	mod, err := rt.Instantiate(ctx, code)
	if err != nil {
		return err
	}
	_, err = mod.ExportedFunction("pump").Call(ctx)
	return err
}
