package edge

import (
	"bytes"
	"context"
	"fmt"
	"net/http"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
)

type Worker struct {
	allowedPeers [][]byte
}

func (w *Worker) declarePeer(_ context.Context, m api.Module, ptr, n uint32) uint32 {
	name, ok := m.Memory().Read(ptr, n)
	if !ok || len(name) == 0 || len(w.allowedPeers) >= 8 {
		return 1
	}
	w.allowedPeers = append(w.allowedPeers, name) // want "policy-borrowed" "ledger-missing"
	return 0
}

func (w *Worker) permitted(host string) bool {
	for _, p := range w.allowedPeers {
		if bytes.Equal(p, []byte(host)) {
			return true
		}
	}
	return false
}

// RoundTrip carries the outbound requests of the guest.
func (w *Worker) RoundTrip(r *http.Request) (*http.Response, error) {
	if !w.permitted(r.URL.Hostname()) {
		return nil, fmt.Errorf("peer %s was not declared", r.URL.Hostname())
	}
	return http.DefaultTransport.RoundTrip(r)
}

func (w *Worker) Serve(ctx context.Context, code []byte) error {
	rt := wazero.NewRuntime(ctx)
	defer rt.Close(ctx)
	_, err := rt.NewHostModuleBuilder("edge").
		NewFunctionBuilder().WithFunc(w.declarePeer).Export("declare_peer").
		Instantiate(ctx)
	if err != nil {
		return err
	}
	mod, err := rt.Instantiate(ctx, code)
	if err != nil {
		return err
	}
	_, err = mod.ExportedFunction("serve").Call(ctx)
	return err
}
