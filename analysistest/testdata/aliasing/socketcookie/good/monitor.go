// Package monitor lets a confined server listen only on sockets issued to it.
package monitor

import (
	"sync"

	libseccomp "github.com/seccomp/libseccomp-golang"
	"golang.org/x/sys/unix"
)

type Monitor struct {
	pidfd   int
	cookies sync.Map
	inodes  map[uint64]bool
}

func New(pidfd int, issued []int, activated []uint64) (*Monitor, error) {
	m := &Monitor{pidfd: pidfd, inodes: map[uint64]bool{}}
	for _, fd := range issued {
		cookie, err := unix.GetsockoptUint64(fd, unix.SOL_SOCKET, unix.SO_COOKIE)
		if err != nil {
			return nil, err
		}
		m.cookies.Store(cookie, true)
	}
	for _, ino := range activated {
		m.inodes[ino] = true
	}
	return m, nil
}

func (m *Monitor) allowSocket(theirs int) bool {
	fd, err := unix.PidfdGetfd(m.pidfd, theirs, 0)
	if err != nil {
		return false
	}
	defer unix.Close(fd)
	if cookie, err := unix.GetsockoptUint64(fd, unix.SOL_SOCKET, unix.SO_COOKIE); err == nil {
		if _, ok := m.cookies.Load(cookie); ok {
			return true
		}
	}
	var st unix.Stat_t
	return unix.Fstat(fd, &st) == nil && m.inodes[st.Ino]
}

func (m *Monitor) Loop(listener libseccomp.ScmpFd) error {
	for {
		req, err := libseccomp.NotifReceive(listener)
		if err != nil {
			return err
		}
		resp := libseccomp.ScmpNotifResp{ID: req.ID}
		if m.allowSocket(int(req.Data.Args[0])) {
			resp.Flags = libseccomp.NotifRespFlagContinue
		} else {
			resp.Error = int32(unix.EPERM)
		}
		if err := libseccomp.NotifRespond(listener, &resp); err != nil {
			return err
		}
	}
}
