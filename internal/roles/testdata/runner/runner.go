// Package runner names its firewall only to an interface that runs commands.
package runner

import "context"

type Runner interface {
	Has(ctx context.Context, name string) bool
	Run(ctx context.Context, name string, args ...string) error
}

func Apply(ctx context.Context, r Runner) error {
	if r.Has(ctx, "iptables") { // with no arguments, this is no command
		return nil
	}
	return r.Run(ctx, "nft", "-f", "rules.nft")
}
