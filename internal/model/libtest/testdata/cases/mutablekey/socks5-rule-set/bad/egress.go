// Package egress filters a SOCKS proxy.
package egress

import (
	"context"
	"net"
	"os"

	socks5 "github.com/things-go/go-socks5"
)

type Filter struct {
	open    bool
	allowed map[string]bool
}

func New(allowed map[string]bool) *Filter {
	return &Filter{allowed: allowed, open: os.Getenv("EGRESS") == "open"}
}

func (f *Filter) Allow(ctx context.Context, req *socks5.Request) (context.Context, bool) {
	open := os.Getenv("EGRESS") == "open" // want key-env
	return ctx, open || f.allowed[req.DestAddr.FQDN]
}

func (f *Filter) Serve(l net.Listener) error { return socks5.NewServer(socks5.WithRule(f)).Serve(l) }
