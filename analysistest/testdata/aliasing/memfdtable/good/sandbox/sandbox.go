package sandbox

import (
	"fmt"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"syscall"

	"example.com/corpus/aliasing/memfdtable/good/addrtab"
)

type Box struct {
	table *addrtab.Table
	cmd   *exec.Cmd
}

func Start(addrs []netip.Addr, program string) (*Box, error) {
	table, err := addrtab.Build(addrs)
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(program)
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET}
	cmd.ExtraFiles = []*os.File{table.File}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &Box{table: table, cmd: cmd}, nil
}

// Forward opens a connection on behalf of the boxed program.
func (b *Box) Forward(dst netip.AddrPort) (net.Conn, error) {
	if !b.table.Allowed(dst.Addr()) {
		return nil, fmt.Errorf("sandbox: %v denied", dst)
	}
	return net.Dial("tcp4", dst.String())
}

func (b *Box) Wait() error { return b.cmd.Wait() }
