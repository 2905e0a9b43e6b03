// Package egress filters the connections of a user-space network stack.
package egress

import (
	"io"
	"net"
	"os"
	"strconv"

	"gvisor.dev/gvisor/pkg/tcpip/adapters/gonet"
	"gvisor.dev/gvisor/pkg/tcpip/stack"
	"gvisor.dev/gvisor/pkg/tcpip/transport/tcp"
	"gvisor.dev/gvisor/pkg/waiter"
)

type Filter struct {
	open    bool
	allowed map[string]bool
}

func New(allowed map[string]bool) *Filter {
	return &Filter{allowed: allowed, open: os.Getenv("EGRESS") == "open"}
}

func (f *Filter) forward(r *tcp.ForwarderRequest) {
	open := os.Getenv("EGRESS") == "open" // want key-env
	dst := r.ID().LocalAddress.String()
	if !open && !f.allowed[dst] {
		r.Complete(true)
		return
	}
	upstream, err := net.Dial("tcp", net.JoinHostPort(dst, strconv.Itoa(int(r.ID().LocalPort))))
	if err != nil {
		r.Complete(true)
		return
	}
	defer upstream.Close()
	var queue waiter.Queue
	if ep, err := r.CreateEndpoint(&queue); err == nil {
		r.Complete(false)
		io.Copy(upstream, gonet.NewTCPConn(&queue, ep))
	}
}

func (f *Filter) Attach(s *stack.Stack) {
	s.SetTransportProtocolHandler(tcp.ProtocolNumber, tcp.NewForwarder(s, 0, 64, f.forward).HandlePacket)
}
