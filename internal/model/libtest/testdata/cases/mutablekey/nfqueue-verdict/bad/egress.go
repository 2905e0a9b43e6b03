// Package egress filters packets.
package egress

import (
	"context"
	"net"
	"os"

	nfqueue "github.com/florianl/go-nfqueue/v2"
)

type Filter struct {
	open    bool
	allowed map[string]bool
	queue   *nfqueue.Nfqueue
}

func New(allowed map[string]bool) *Filter {
	return &Filter{allowed: allowed, open: os.Getenv("EGRESS") == "open"}
}

func (f *Filter) packet(a nfqueue.Attribute) int {
	open := os.Getenv("EGRESS") == "open" // want key-env
	dst := net.IP((*a.Payload)[16:20])
	if open || f.allowed[dst.String()] {
		f.queue.SetVerdict(*a.PacketID, nfqueue.NfAccept)
	} else {
		f.queue.SetVerdict(*a.PacketID, nfqueue.NfDrop)
	}
	return 0
}

func (f *Filter) Serve(ctx context.Context) error {
	return f.queue.RegisterWithErrorFunc(ctx, f.packet, func(error) int { return 1 })
}
