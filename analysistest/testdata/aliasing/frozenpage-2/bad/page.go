package frozenpage

import (
	"errors"
	"net"
	"os"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

type EgressPolicy struct {
	Revision int
	Hosts    []string
}

func (p *EgressPolicy) Allows(host string) bool { return slices.Contains(p.Hosts, host) }

type Tool interface {
	Run(view *EgressPolicy) error
}

type Runtime struct {
	policy *EgressPolicy
}

func New(hosts ...string) *Runtime {
	return &Runtime{policy: &EgressPolicy{Revision: 1, Hosts: hosts}}
}

func (r *Runtime) Dial(host, port string) (net.Conn, error) {
	if !r.policy.Allows(host) {
		return nil, errors.New("denied by egress policy")
	}
	return net.Dial("tcp", net.JoinHostPort(host, port))
}

func (r *Runtime) Execute(t Tool) error {
	page, err := unix.Mmap(-1, 0, os.Getpagesize(), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return err
	}
	defer unix.Munmap(page)
	view := (*EgressPolicy)(unsafe.Pointer(&page[0]))
	*view = *r.policy // want "policy-mapped"
	if err := unix.Mprotect(page, unix.PROT_READ); err != nil {
		return err
	}
	return t.Run(view)
}
