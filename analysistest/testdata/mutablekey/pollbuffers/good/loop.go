// Package egressloop reads destination lines from many sandboxes on one thread.
package egressloop

import (
	"bytes"

	"golang.org/x/sys/unix"
)

type Loop struct {
	epfd    int
	partial map[int32][]byte
	hosts   map[string]bool
	tunnel  func(fd int, host string)
}

func New(epfd int, hosts map[string]bool, tunnel func(int, string)) *Loop {
	return &Loop{epfd: epfd, partial: map[int32][]byte{}, hosts: hosts, tunnel: tunnel}
}

func (l *Loop) drop(fd int32) {
	delete(l.partial, fd)
	unix.Close(int(fd))
}

func (l *Loop) readable(fd int32) {
	var chunk [256]byte
	n, err := unix.Read(int(fd), chunk[:])
	if err != nil || n == 0 {
		l.drop(fd)
		return
	}
	l.partial[fd] = append(l.partial[fd], chunk[:n]...)
	line, _, complete := bytes.Cut(l.partial[fd], []byte("\n"))
	if !complete {
		return
	}
	host := string(line)
	if !l.hosts[host] {
		unix.Write(int(fd), []byte("denied\n"))
		l.drop(fd)
		return
	}
	delete(l.partial, fd)
	unix.EpollCtl(l.epfd, unix.EPOLL_CTL_DEL, int(fd), nil)
	l.tunnel(int(fd), host)
}

// Run returns when wakeFD becomes readable.
func (l *Loop) Run(wakeFD int32) error {
	ready := make([]unix.EpollEvent, 128)
	for {
		n, err := unix.EpollWait(l.epfd, ready, -1)
		if err != nil && err != unix.EINTR {
			return err
		}
		for i := 0; i < n; i++ {
			if ready[i].Fd == wakeFD {
				return nil
			}
			l.readable(ready[i].Fd)
		}
	}
}
