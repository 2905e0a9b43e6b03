// Package netjail runs a job without a network and dials on its behalf.
package netjail

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

const maxDocument = 1 << 20

// Cell holds the endpoints that one job may reach.
type Cell struct {
	endpoints *os.File
}

func NewCell(endpoints []string) (*Cell, error) {
	fd, err := unix.MemfdCreate("endpoints", unix.MFD_CLOEXEC|unix.MFD_ALLOW_SEALING)
	if err != nil {
		return nil, err
	}
	f := os.NewFile(uintptr(fd), "endpoints")
	if err := json.NewEncoder(f).Encode(endpoints); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	if _, err := unix.FcntlInt(f.Fd(), unix.F_ADD_SEALS, unix.F_SEAL_SHRINK|unix.F_SEAL_GROW|unix.F_SEAL_SEAL); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return &Cell{endpoints: f}, nil
}

func (c *Cell) admits(endpoint string) bool {
	var listed []string
	if err := json.NewDecoder(io.NewSectionReader(c.endpoints, 0, maxDocument)).Decode(&listed); err != nil {
		return false
	}
	return slices.Contains(listed, endpoint)
}

// Dial opens a connection for the job.
func (c *Cell) Dial(endpoint string) (net.Conn, error) {
	if !c.admits(endpoint) {
		return nil, fmt.Errorf("netjail: egress to %s denied", endpoint)
	}
	return net.Dial("tcp", endpoint)
}

// Run starts the job and waits for it.
func (c *Cell) Run(job string, args ...string) error {
	cmd := exec.Command(job, args...)
	cmd.Env = []string{"NETJAIL_ENDPOINTS_FD=3"}
	cmd.ExtraFiles = append(cmd.ExtraFiles, c.endpoints) // want "policy-inherited"
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET}
	return cmd.Run()
}
