// Package guestrt runs in-process guests with restricted egress.
package guestrt

import (
	"fmt"
	"net"
	"os"
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

type Policy struct {
	Generation uint64
	Ports      []uint16
}

type Guest interface {
	Main(view *Policy, dial func(host string, port uint16) (net.Conn, error)) error
}

type Runtime struct {
	policy Policy
}

func New(ports ...uint16) *Runtime {
	return &Runtime{policy: Policy{Generation: 1, Ports: slices.Clone(ports)}}
}

func (r *Runtime) dial(host string, port uint16) (net.Conn, error) {
	if !slices.Contains(r.policy.Ports, port) {
		return nil, fmt.Errorf("egress to port %d denied", port)
	}
	return net.Dial("tcp", net.JoinHostPort(host, fmt.Sprint(port)))
}

// withPage places p on a page of its own, write-protects it and calls use.
func withPage(p Policy, use func(*Policy) error) error {
	page, err := unix.Mmap(-1, 0, os.Getpagesize(), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return err
	}
	defer unix.Munmap(page)
	defer runtime.KeepAlive(p)
	view := (*Policy)(unsafe.Pointer(&page[0]))
	*view = p // want "policy-mapped"
	if err := unix.Mprotect(page, unix.PROT_READ); err != nil {
		return err
	}
	return use(view)
}

func (r *Runtime) Run(g Guest) error {
	return withPage(r.policy, func(view *Policy) error {
		return g.Main(view, r.dial)
	})
}
