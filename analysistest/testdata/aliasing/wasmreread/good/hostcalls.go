// Package hostcalls implements the outbound HTTP import of edge functions.
package hostcalls

import (
	"context"
	"net/http"
	"net/url"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
)

const (
	statusDenied = 1
	statusFailed = 2
)

type Outbound struct {
	Backends map[string]struct{}
	Client   *http.Client
}

func guestString(mem api.Memory, ptr, n uint64) string {
	b, ok := mem.Read(api.DecodeU32(ptr), api.DecodeU32(n))
	if !ok {
		return ""
	}
	return string(b)
}

func (o *Outbound) permitted(target string) bool {
	u, err := url.Parse(target)
	if err != nil {
		return false
	}
	_, ok := o.Backends[u.Host]
	return ok
}

func (o *Outbound) head(ctx context.Context, mod api.Module, stack []uint64) {
	ptr, n := stack[0], stack[1]
	target := guestString(mod.Memory(), ptr, n)
	if !o.permitted(target) {
		stack[0] = statusDenied
		return
	}
	if hook := mod.ExportedFunction("on_request"); hook != nil {
		hook.Call(ctx)
	}
	resp, err := o.Client.Head(target)
	if err != nil {
		stack[0] = statusFailed
		return
	}
	resp.Body.Close()
	stack[0] = uint64(resp.StatusCode)
}

func (o *Outbound) Register(ctx context.Context, r wazero.Runtime) error {
	i32 := api.ValueTypeI32
	_, err := r.NewHostModuleBuilder("edge").NewFunctionBuilder().
		WithGoModuleFunction(api.GoModuleFunc(o.head), []api.ValueType{i32, i32}, []api.ValueType{i32}).
		Export("http_head").Instantiate(ctx)
	return err
}
