// Package dnsfollow keeps a sandbox's firewall in step with DNS.
package dnsfollow

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"slices"
	"time"

	"github.com/google/nftables"
)

type Follower struct {
	allowedNames []string
	set          *nftables.Set
	resolver     *net.Resolver
}

func New(names []string, set *nftables.Set) *Follower {
	return &Follower{allowedNames: slices.Clone(names), set: set, resolver: net.DefaultResolver}
}

func (f *Follower) answer(ctx context.Context, name string) ([]net.IP, error) {
	if !slices.Contains(f.allowedNames, name) {
		return nil, fmt.Errorf("egress to %s is not allowed", name)
	}
	ips, err := f.resolver.LookupIP(ctx, "ip4", name)
	if err != nil {
		return nil, err
	}
	var c nftables.Conn
	for _, ip := range ips {
		if err := c.SetAddElements(f.set, []nftables.SetElement{{Key: ip.To4(), Timeout: 5 * time.Minute}}); err != nil {
			return nil, err
		}
	}
	if err := c.Flush(); err != nil {
		return nil, err
	}
	return ips, nil
}

func (f *Follower) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	ips, err := f.answer(r.Context(), r.FormValue("name"))
	if err != nil {
		http.Error(w, err.Error(), http.StatusForbidden)
		return
	}
	json.NewEncoder(w).Encode(ips)
}
