// Package functions runs customer modules.
package functions

import (
	"context"
	"log"
	"os"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
)

const (
	statusOK uint32 = iota
	statusFault
	statusDenied
)

type Runner struct {
	Destinations map[string]bool
	Notify       func(host string)
}

func switchedOn(name string) bool {
	_, set := os.LookupEnv(name)
	return set
}

func (r *Runner) notify(_ context.Context, m api.Module, ptr, size uint32) uint32 {
	view, ok := m.Memory().Read(ptr, size)
	if !ok {
		return statusFault
	}
	host := string(view)
	if !r.Destinations[host] {
		log.Printf("module %s: %s is not listed", m.Name(), host)
		if !switchedOn("FN_AUDIT_ONLY") { // want "key-env"
			return statusDenied
		}
	}
	r.Notify(host)
	return statusOK
}

func (r *Runner) Run(ctx context.Context, wasm []byte) error {
	rt := wazero.NewRuntime(ctx)
	defer rt.Close(ctx)
	_, err := rt.NewHostModuleBuilder("host").
		NewFunctionBuilder().WithFunc(r.notify).Export("notify").
		Instantiate(ctx)
	if err != nil {
		return err
	}
	mod, err := rt.Instantiate(ctx, wasm)
	if err != nil {
		return err
	}
	_, err = mod.ExportedFunction("handle").Call(ctx)
	return err
}
