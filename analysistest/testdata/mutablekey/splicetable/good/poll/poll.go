package poll

import (
	"sync"

	"golang.org/x/sys/unix"
)

// Loop copies bytes between pairs of sockets.
type Loop struct {
	mu    sync.Mutex
	ep    int
	peers map[int]int
}

func New() (*Loop, error) {
	ep, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	return &Loop{ep: ep, peers: map[int]int{}}, err
}

func (l *Loop) Join(a, b int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.peers[a], l.peers[b] = b, a
	for _, fd := range []int{a, b} {
		unix.EpollCtl(l.ep, unix.EPOLL_CTL_ADD, fd, &unix.EpollEvent{Events: unix.EPOLLIN, Fd: int32(fd)})
	}
}

func (l *Loop) Ready(fd int, buf []byte) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	other, ok := l.peers[fd]
	if !ok {
		return false
	}
	if n, _ := unix.Read(fd, buf); n > 0 {
		unix.Write(other, buf[:n])
		return true
	}
	delete(l.peers, fd)
	delete(l.peers, other)
	unix.Close(fd)
	unix.Close(other)
	return false
}

func (l *Loop) Run() {
	events, buf := make([]unix.EpollEvent, 64), make([]byte, 32<<10)
	for {
		n, _ := unix.EpollWait(l.ep, events, -1)
		for i := 0; i < n; i++ {
			l.Ready(int(events[i].Fd), buf)
		}
	}
}
