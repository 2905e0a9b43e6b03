// Package sdk is what extension authors import.
package sdk

import (
	"net"
	"net/netip"
)

type Host interface {
	Connect(to netip.AddrPort) (net.Conn, error)
	Networks() []netip.Prefix
}

type Extension interface {
	Activate(h Host) error
}
