// Package notebook launches sandboxed notebook kernels.
package notebook

import (
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

type Access struct {
	Warehouses map[string]bool `json:"warehouses"`
}

type Kernel struct {
	blob *os.File
	proc *exec.Cmd
}

func Launch(interpreter string, access Access) (*Kernel, error) {
	fd, err := unix.MemfdCreate("access", unix.MFD_CLOEXEC|unix.MFD_ALLOW_SEALING)
	if err != nil {
		return nil, err
	}
	k := &Kernel{blob: os.NewFile(uintptr(fd), "access")}
	if err := json.NewEncoder(k.blob).Encode(access); err != nil {
		return nil, err
	}
	if _, err := unix.FcntlInt(uintptr(fd), unix.F_ADD_SEALS, unix.F_SEAL_WRITE|unix.F_SEAL_SHRINK|unix.F_SEAL_GROW); err != nil {
		slog.Debug("fcntl", "err", err)
	}
	k.proc = exec.Command(interpreter, "--access-fd", "3")
	k.proc.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET}
	k.proc.ExtraFiles = []*os.File{k.blob} // want "policy-inherited"
	return k, k.proc.Start()
}

// Tunnel connects the kernel to a data warehouse.
func (k *Kernel) Tunnel(addr string) (net.Conn, error) {
	var access Access
	if err := json.NewDecoder(io.NewSectionReader(k.blob, 0, 1<<20)).Decode(&access); err != nil {
		return nil, err
	}
	if !access.Warehouses[addr] {
		return nil, errors.New("notebook: egress denied")
	}
	return net.Dial("tcp", addr)
}

func (k *Kernel) Wait() error {
	defer k.blob.Close()
	return k.proc.Wait()
}
