// Package sdk is all that plugin authors import.
package sdk

import (
	"context"
	"net"
)

type Services interface {
	Upstreams() []string
	Open(ctx context.Context, host string) (net.Conn, error)
}

type ExporterPlugin interface {
	Name() string
	Start(svc Services) error
}
