// Package binder binds low ports on behalf of a rootless sandbox.
package binder

import (
	"encoding/binary"
	"os"

	seccomp "github.com/seccomp/libseccomp-golang"
	"golang.org/x/sys/unix"
)

type Helper struct {
	Notify       seccomp.ScmpFd
	Pidfd        int
	Mem          *os.File
	AllowedPorts map[uint16]bool
}

func (h *Helper) assist(req *seccomp.ScmpNotifReq) bool {
	var raw [unix.SizeofSockaddrInet4]byte
	if _, err := h.Mem.ReadAt(raw[:], int64(req.Data.Args[1])); err != nil {
		return false
	}
	port := binary.BigEndian.Uint16(raw[2:4])
	if !h.AllowedPorts[port] {
		return false
	}
	sock, err := unix.PidfdGetfd(h.Pidfd, int(req.Data.Args[0]), 0)
	if err != nil {
		return false
	}
	defer unix.Close(sock)
	return unix.Bind(sock, &unix.SockaddrInet4{Port: int(port), Addr: [4]byte(raw[4:8])}) == nil
}

func (h *Helper) Serve() error {
	for {
		req, err := seccomp.NotifReceive(h.Notify)
		if err != nil {
			return err
		}
		resp := &seccomp.ScmpNotifResp{ID: req.ID}
		if req.Data.Syscall != unix.SYS_BIND || !h.assist(req) {
			resp.Flags = seccomp.NotifRespFlagContinue
		}
		if err := seccomp.NotifRespond(h.Notify, resp); err != nil {
			return err
		}
	}
}
