package jail

import (
	"fmt"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

const tableSize = 1 << 16

// Cell runs one job whose connections are relayed by the parent.
type Cell struct {
	allowedPorts []byte
}

func NewCell(ports []uint16) (*Cell, error) {
	c := new(Cell)
	table, err := unix.Mmap(-1, 0, tableSize, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED|unix.MAP_ANONYMOUS)
	if err != nil {
		return nil, fmt.Errorf("port table: %w", err)
	}
	for _, p := range ports {
		table[p] = 1
	}
	c.allowedPorts = table
	return c, nil
}

func (c *Cell) Relay(dst netip.AddrPort) (net.Conn, error) {
	if c.allowedPorts[dst.Port()] == 0 {
		return nil, os.ErrPermission
	}
	return net.Dial("tcp", dst.String())
}

func (c *Cell) Exec(argv []string) error {
	job := exec.Command(argv[0], argv[1:]...)
	job.Stdout, job.Stderr = os.Stdout, os.Stderr
	job.SysProcAttr = &syscall.SysProcAttr{Cloneflags: unix.CLONE_NEWNET}
	return job.Run()
}

func (c *Cell) Release() error {
	return unix.Munmap(c.allowedPorts)
}
