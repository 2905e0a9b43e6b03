package workbench

import (
	"errors"
	"fmt"
	"net"
	"net/netip"

	"example.com/corpus/aliasing/hostgetter/good/internal/fence"
	"example.com/corpus/aliasing/hostgetter/good/sdk"
)

type bridge struct{ f *fence.Fence }

func (b bridge) Connect(to netip.AddrPort) (net.Conn, error) {
	if !b.f.Permits(to.Addr()) {
		return nil, fmt.Errorf("connect %s: not permitted", to)
	}
	return net.Dial("tcp", to.String())
}

func (b bridge) Networks() []netip.Prefix {
	return b.f.Custom()
}

// Boot activates the installed extensions.
func Boot(nets []netip.Prefix, exts []sdk.Extension) error {
	b := bridge{fence.New(nets)}
	var errs []error
	for _, x := range exts {
		errs = append(errs, x.Activate(b))
	}
	return errors.Join(errs...)
}
