// Package jail screens the connections that jailed build steps ask for.
package jail

import (
	"errors"
	"net/netip"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

var ErrBlocked = errors.New("jail: destination blocked")

const fetcherAccount = 64010

type Warden struct {
	Reachable []netip.Prefix
	fetcher   uint32
}

// StartFetcher runs the dependency fetcher, whose workers may reach any mirror.
func (w *Warden) StartFetcher(path string) (*exec.Cmd, error) {
	cmd := exec.Command(path)
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags: syscall.CLONE_NEWNET | syscall.CLONE_NEWNS,
		Credential: &syscall.Credential{Uid: fetcherAccount, Gid: fetcherAccount},
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	w.fetcher = uint32(cmd.Process.Pid)
	return cmd, nil
}

func describe(sock int) (*unix.PidfdInfo, error) {
	handle, err := unix.GetsockoptInt(sock, unix.SOL_SOCKET, unix.SO_PEERPIDFD)
	if err != nil {
		return nil, err
	}
	defer unix.Close(handle)
	info := &unix.PidfdInfo{Mask: unix.PIDFD_INFO_PID | unix.PIDFD_INFO_CREDS}
	return info, unix.IoctlPidfdInfo(handle, info)
}

func (w *Warden) isWorker(info *unix.PidfdInfo) bool {
	return w.fetcher != 0 && info.Ppid == w.fetcher // want "key-pid"
}

// Screen returns nil if the peer of sock may connect to dst.
func (w *Warden) Screen(sock int, dst netip.AddrPort) error {
	info, err := describe(sock)
	if err != nil {
		return err
	}
	if w.isWorker(info) {
		return nil
	}
	for _, prefix := range w.Reachable {
		if prefix.Contains(dst.Addr()) {
			return nil
		}
	}
	return ErrBlocked
}
