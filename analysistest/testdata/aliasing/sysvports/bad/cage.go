// Package cage runs legacy batch jobs without direct network access.
package cage

import (
	"errors"
	"net"
	"os/exec"
	"strconv"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

type controlBlock struct {
	Count uint32
	Ports [62]uint16
}

type Cage struct {
	shmid int
	ctl   *controlBlock
}

func Create(ports []uint16) (*Cage, error) {
	id, err := unix.SysvShmGet(unix.IPC_PRIVATE, int(unsafe.Sizeof(controlBlock{})), unix.IPC_CREAT|0o600)
	if err != nil {
		return nil, err
	}
	seg, err := unix.SysvShmAttach(id, 0, 0) // want "policy-mapped"
	if err != nil {
		return nil, err
	}
	ctl := (*controlBlock)(unsafe.Pointer(&seg[0]))
	ctl.Count = uint32(copy(ctl.Ports[:], ports))
	return &Cage{shmid: id, ctl: ctl}, nil
}

func (c *Cage) permit(dst *net.TCPAddr) bool {
	for _, p := range c.ctl.Ports[:c.ctl.Count] {
		if int(p) == dst.Port {
			return true
		}
	}
	return false
}

func (c *Cage) Relay(dst *net.TCPAddr) (*net.TCPConn, error) {
	if !c.permit(dst) {
		return nil, errors.New("cage: connection refused by policy")
	}
	return net.DialTCP("tcp", nil, dst)
}

func (c *Cage) Run(job string) error {
	cmd := exec.Command(job, "-shm", strconv.Itoa(c.shmid))
	cmd.SysProcAttr = &syscall.SysProcAttr{Unshareflags: syscall.CLONE_NEWNET}
	return cmd.Run()
}
