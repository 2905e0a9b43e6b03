// Package swap replaces a container's socket with one from the host namespace.
package swap

import (
	"log"
	"net"
	"unsafe"

	seccomp "github.com/seccomp/libseccomp-golang"
	"golang.org/x/sys/unix"
)

type addfd struct {
	id                              uint64
	flags, srcfd, newfd, newfdFlags uint32
}

type Switch struct {
	Notify      seccomp.ScmpFd
	AllowedNets []*net.IPNet
}

func (s *Switch) permitted(ip net.IP) bool {
	for _, n := range s.AllowedNets {
		if n.Contains(ip) {
			return true
		}
	}
	return false
}

func (s *Switch) inject(req *seccomp.ScmpNotifReq) error {
	sock, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(sock)
	arg := addfd{id: req.ID, flags: unix.SECCOMP_ADDFD_FLAG_SETFD, srcfd: uint32(sock), newfd: uint32(req.Data.Args[0])}
	if _, _, e := unix.Syscall(unix.SYS_IOCTL, uintptr(s.Notify), unix.SECCOMP_IOCTL_NOTIF_ADDFD, uintptr(unsafe.Pointer(&arg))); e != 0 {
		return e
	}
	return nil
}

func (s *Switch) Next() error {
	req, err := seccomp.NotifReceive(s.Notify)
	if err != nil {
		return err
	}
	sa := make([]byte, unix.SizeofSockaddrInet4)
	_, err = unix.ProcessVMReadv(int(req.Pid),
		[]unix.Iovec{{Base: &sa[0], Len: uint64(len(sa))}},
		[]unix.RemoteIovec{{Base: uintptr(req.Data.Args[1]), Len: len(sa)}}, 0)
	if err == nil && s.permitted(net.IP(sa[4:8])) {
		if err := s.inject(req); err != nil {
			log.Printf("inject: %v", err)
		}
	}
	return seccomp.NotifRespond(s.Notify, &seccomp.ScmpNotifResp{ID: req.ID, Flags: seccomp.NotifRespFlagContinue}) // want "double-fetch"
}
