package hooks

import (
	"context"
	"net/http"
	"net/url"
	"slices"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"example.com/corpus/aliasing/wasmwebhook/bad/abi"
)

const (
	statusDenied = 1
	statusFailed = 2
)

type Module struct {
	AllowedHosts []string
	Client       *http.Client
}

func (h *Module) urlAllowed(raw string) bool {
	u, err := url.Parse(raw)
	return err == nil && slices.Contains(h.AllowedHosts, u.Hostname())
}

func (h *Module) post(ctx context.Context, guest api.Module, ptr, size uint32) uint32 {
	target := abi.String(guest, ptr, size)
	if !h.urlAllowed(target) {
		return statusDenied
	}
	if cb := guest.ExportedFunction("before_send"); cb != nil {
		if _, err := cb.Call(ctx); err != nil {
			return statusFailed
		}
	}
	resp, err := h.Client.Post(abi.String(guest, ptr, size), "text/plain", nil) // want "double-fetch"
	if err != nil {
		return statusFailed
	}
	resp.Body.Close()
	return uint32(resp.StatusCode)
}

func (h *Module) Register(ctx context.Context, rt wazero.Runtime) error {
	_, err := rt.NewHostModuleBuilder("hooks").NewFunctionBuilder().WithFunc(h.post).Export("post").Instantiate(ctx)
	return err
}
