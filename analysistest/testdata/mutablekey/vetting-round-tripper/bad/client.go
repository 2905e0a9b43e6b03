// Package toolnet builds the HTTP client that tools are given.
package toolnet

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"time"
)

// Tool is a unit of work supplied by a third party.
type Tool interface {
	Run(ctx context.Context, client *http.Client) error
}

// Limits names the ranges that no tool may contact.
type Limits struct {
	OffLimits []netip.Prefix
}

func (l Limits) vet(addr netip.Addr) error {
	for _, p := range l.OffLimits {
		if p.Contains(addr.Unmap()) {
			return fmt.Errorf("%s is off limits", addr)
		}
	}
	return nil
}

type vetting struct {
	limits Limits
	inner  http.RoundTripper
}

func (v vetting) RoundTrip(req *http.Request) (*http.Response, error) {
	addrs, err := net.DefaultResolver.LookupNetIP(req.Context(), "ip", req.URL.Hostname())
	if err != nil {
		return nil, err
	}
	for _, addr := range addrs {
		if err := v.limits.vet(addr); err != nil {
			return nil, err
		}
	}
	return v.inner.RoundTrip(req) // want "key-host"
}

// Invoke runs a tool with a client that obeys the limits.
func Invoke(ctx context.Context, t Tool, limits Limits) error {
	dialer := &net.Dialer{Timeout: 5 * time.Second}
	inner := &http.Transport{DialContext: dialer.DialContext}
	defer inner.CloseIdleConnections()
	return t.Run(ctx, &http.Client{Transport: vetting{limits: limits, inner: inner}})
}
