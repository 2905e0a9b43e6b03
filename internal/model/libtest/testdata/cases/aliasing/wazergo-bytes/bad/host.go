// Package host lets a guest narrow itself to one of the hosts that it may reach.
package host

import (
	"context"
	"net/http"
	"slices"
	"unsafe"

	"github.com/stealthrocket/wazergo"
	"github.com/stealthrocket/wazergo/types"
)

type Egress struct{ allowedHosts []string }

func (e *Egress) Close(context.Context) error { return nil }

func (e *Egress) head(_ context.Context, name types.Bytes) types.Errno {
	host := string(name)
	if !slices.Contains(e.allowedHosts, host) {
		return 1
	}
	if _, err := http.Head("https://" + host); err != nil {
		return 2
	}
	return 0
}

func (e *Egress) keepOnly(_ context.Context, name types.Bytes) types.Errno {
	kept := unsafe.String(unsafe.SliceData(name), len(name))
	if slices.Contains(e.allowedHosts, kept) {
		e.allowedHosts = []string{kept} // want policy-borrowed
	}
	return 0
}

var Imports = wazergo.Functions[*Egress]{
	"head":      wazergo.F1((*Egress).head),
	"keep_only": wazergo.F1((*Egress).keepOnly),
}
