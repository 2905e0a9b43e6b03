// Package pagehost gives native tools a read-only page describing their limits.
package pagehost

import (
	"fmt"
	"net"
	"slices"
	"strconv"
	"syscall"
	"unsafe"
)

type Limits struct {
	MaxConns int32
	Ports    []uint16
}

type NativeTool interface {
	Exec(limits *Limits, connect func(host string, port uint16) (net.Conn, error)) error
}

type Runtime struct {
	egress Limits
}

func NewRuntime(ports ...uint16) *Runtime {
	r := &Runtime{egress: Limits{MaxConns: 8}}
	r.egress.Ports = slices.Clone(ports)
	return r
}

func (r *Runtime) connect(host string, port uint16) (net.Conn, error) {
	if port == 0 || !slices.Contains(r.egress.Ports[:], port) {
		return nil, fmt.Errorf("port %d denied", port)
	}
	return net.Dial("tcp", net.JoinHostPort(host, strconv.Itoa(int(port))))
}

func (r *Runtime) Exec(t NativeTool) error {
	page, err := syscall.Mmap(-1, 0, syscall.Getpagesize(), syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		return err
	}
	defer syscall.Munmap(page)

	view := (*Limits)(unsafe.Pointer(&page[0]))
	*view = r.egress // want "policy-mapped"
	if err := syscall.Mprotect(page, syscall.PROT_READ); err != nil {
		return err
	}
	return t.Exec(view, r.connect)
}
