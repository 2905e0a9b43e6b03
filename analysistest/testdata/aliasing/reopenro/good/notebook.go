package notebook

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

// Kernel is a sandboxed interpreter process.
type Kernel struct {
	rules *os.File
}

func NewKernel(hosts []string) (*Kernel, error) {
	fd, err := unix.MemfdCreate("egress", unix.MFD_CLOEXEC|unix.MFD_ALLOW_SEALING)
	if err != nil {
		return nil, err
	}
	k := &Kernel{rules: os.NewFile(uintptr(fd), "egress")}
	if err := json.NewEncoder(k.rules).Encode(hosts); err != nil {
		return nil, err
	}
	_, err = unix.FcntlInt(uintptr(fd), unix.F_ADD_SEALS, unix.F_SEAL_SEAL|unix.F_SEAL_WRITE|unix.F_SEAL_GROW|unix.F_SEAL_SHRINK)
	if err != nil {
		return nil, err
	}
	return k, nil
}

func (k *Kernel) AllowEgress(host string) bool {
	buf := make([]byte, 64<<10)
	n, err := k.rules.ReadAt(buf, 0)
	if err != nil && err != io.EOF {
		return false
	}
	var hosts []string
	if json.Unmarshal(buf[:n], &hosts) != nil {
		return false
	}
	return slices.Contains(hosts, host)
}

func (k *Kernel) Start(interpreter string) (*exec.Cmd, error) {
	ro, err := os.Open(fmt.Sprintf("/proc/self/fd/%d", k.rules.Fd()))
	if err != nil {
		return nil, err
	}
	defer ro.Close()
	cmd := exec.Command(interpreter, "--rules-fd=3")
	cmd.ExtraFiles = []*os.File{ro}
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET}
	return cmd, cmd.Start()
}
