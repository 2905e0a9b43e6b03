// Package httpabi lets wasm functions download from approved origins.
package httpabi

import (
	"context"
	"io"
	"net/http"
	"net/url"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
)

const (
	errForbidden int64 = -1 - iota
	errNoMemory
	errTransport
)

type span struct{ ptr, size uint32 }

func (s span) text(m api.Module) string {
	b, _ := m.Memory().Read(s.ptr, s.size)
	return string(b)
}

type capabilities struct {
	origins map[string]bool
}

func (c *capabilities) covers(rawURL string) bool {
	u, err := url.Parse(rawURL)
	return err == nil && c.origins[u.Scheme+"://"+u.Host]
}

func download(ctx context.Context, rawURL string, limit uint32) ([]byte, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, rawURL, nil)
	if err != nil {
		return nil, err
	}
	resp, err := http.DefaultTransport.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	return io.ReadAll(io.LimitReader(resp.Body, int64(limit)))
}

// get returns the address and length of the body, packed into one word.
func (c *capabilities) get(ctx context.Context, m api.Module, ptr, size, limit uint32) int64 {
	location := span{ptr, size}
	if !c.covers(location.text(m)) {
		return errForbidden
	}
	buf, err := m.ExportedFunction("alloc").Call(ctx, uint64(limit))
	if err != nil {
		return errNoMemory
	}
	body, err := download(ctx, location.text(m), limit) // want "double-fetch"
	if err != nil {
		return errTransport
	}
	if !m.Memory().Write(uint32(buf[0]), body) {
		return errNoMemory
	}
	return int64(buf[0])<<32 | int64(len(body))
}

// Run executes a function that may download from the given origins.
func Run(ctx context.Context, wasm []byte, origins ...string) error {
	caps := &capabilities{origins: map[string]bool{}}
	for _, o := range origins {
		caps.origins[o] = true
	}
	rt := wazero.NewRuntime(ctx)
	defer rt.Close(ctx)
	if _, err := rt.NewHostModuleBuilder("http").NewFunctionBuilder().WithFunc(caps.get).Export("get").Instantiate(ctx); err != nil {
		return err
	}
	_, err := rt.Instantiate(ctx, wasm)
	return err
}
