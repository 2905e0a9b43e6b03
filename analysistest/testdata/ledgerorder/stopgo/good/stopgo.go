package stopgo

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"sync"
	"syscall"

	"github.com/google/nftables"
	"golang.org/x/sys/unix"
)

type Box struct {
	name    string
	pid     int
	allowed *nftables.Set
	grants  *os.File
	mu      sync.Mutex
}

func Start(name string, allowed *nftables.Set, grants *os.File, argv ...string) (*Box, error) {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &Box{name: name, pid: cmd.Process.Pid, allowed: allowed, grants: grants}, nil
}

func (b *Box) halt() error {
	if err := unix.Kill(b.pid, unix.SIGSTOP); err != nil {
		return err
	}
	var ws unix.WaitStatus
	_, err := unix.Wait4(b.pid, &ws, unix.WUNTRACED, nil)
	return err
}

func (b *Box) AllowAddress(ip net.IP) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if _, err := fmt.Fprintf(b.grants, "%s %s\n", b.name, ip); err != nil {
		return err
	}
	if err := b.grants.Sync(); err != nil {
		return err
	}
	var nft nftables.Conn
	if err := nft.SetAddElements(b.allowed, []nftables.SetElement{{Key: ip}}); err != nil {
		return err
	}
	if err := b.halt(); err != nil {
		return err
	}
	if err := nft.Flush(); err != nil {
		return errors.Join(err, unix.Kill(b.pid, unix.SIGKILL))
	}
	return unix.Kill(b.pid, unix.SIGCONT)
}
