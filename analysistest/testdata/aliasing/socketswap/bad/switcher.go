// Package switcher swaps a rootless container's sockets for host sockets.
package switcher

import (
	"net"
	"unsafe"

	"golang.org/x/sys/unix"
)

type notif struct {
	ID         uint64
	Pid, Flags uint32
	Nr         int32
	Arch       uint32
	IP         uint64
	Args       [6]uint64
}

type notifResp struct {
	ID    uint64
	Val   int64
	Error int32
	Flags uint32
}

type notifAddfd struct {
	ID                         uint64
	Flags, Src, New, NewfdFlag uint32
}

type Switcher struct {
	Listener    int
	AllowedNets []*net.IPNet
}

func (s *Switcher) ioctl(op uintptr, arg unsafe.Pointer) error {
	if _, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(s.Listener), op, uintptr(arg)); errno != 0 {
		return errno
	}
	return nil
}

func (s *Switcher) mayLeave(ip net.IP) bool {
	for _, n := range s.AllowedNets {
		if n.Contains(ip) {
			return true
		}
	}
	return false
}

func (s *Switcher) Step() error {
	var req notif
	if err := s.ioctl(unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(&req)); err != nil {
		return err
	}
	sa := make([]byte, unix.SizeofSockaddrInet4)
	local := []unix.Iovec{{Base: &sa[0], Len: uint64(len(sa))}}
	theirs := []unix.RemoteIovec{{Base: uintptr(req.Args[1]), Len: len(sa)}}
	if _, err := unix.ProcessVMReadv(int(req.Pid), local, theirs, 0); err == nil && s.mayLeave(net.IP(sa[4:8])) {
		sock, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
		if err != nil {
			return err
		}
		defer unix.Close(sock)
		add := notifAddfd{ID: req.ID, Flags: unix.SECCOMP_ADDFD_FLAG_SETFD, Src: uint32(sock), New: uint32(req.Args[0])}
		if err := s.ioctl(unix.SECCOMP_IOCTL_NOTIF_ADDFD, unsafe.Pointer(&add)); err != nil {
			return err
		}
	}
	resp := notifResp{ID: req.ID, Flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE} // want "double-fetch"
	return s.ioctl(unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&resp))
}
