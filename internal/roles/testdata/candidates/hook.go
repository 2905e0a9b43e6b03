package candidates

import (
	"errors"
	"net/netip"
	"syscall"
)

func (t *T) control(_, x string, _ syscall.RawConn) error { // want certain
	for _, p := range t.f {
		if p.Contains(netip.MustParseAddrPort(x).Addr()) {
			return errors.New("no")
		}
	}
	return nil
}
