package main

import (
	"log"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

type tier struct{ suffixes []string }

var clients sync.Map

func egressOK(client int32, host string) bool {
	v, ok := clients.Load(client) // want "key-fd"
	if !ok {
		return false
	}
	for _, s := range v.(*tier).suffixes {
		if strings.HasSuffix(host, s) {
			return true
		}
	}
	return false
}

func answer(client int32) {
	buf := make([]byte, 255)
	n, err := unix.Read(int(client), buf)
	if err != nil || n == 0 {
		clients.Delete(client)
		unix.Close(int(client))
		return
	}
	go func() {
		reply := "deny\n"
		if egressOK(client, string(buf[:n])) {
			reply = "allow\n"
		}
		unix.Write(int(client), []byte(reply))
	}()
}

func acceptTier(ep, listener int, t *tier) {
	for {
		c, _, err := unix.Accept4(listener, unix.SOCK_CLOEXEC)
		if err != nil {
			return
		}
		clients.Store(int32(c), t)
		unix.EpollCtl(ep, unix.EPOLL_CTL_ADD, c, &unix.EpollEvent{Events: unix.EPOLLIN, Fd: int32(c)})
	}
}

func main() {
	ep, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		log.Fatal(err)
	}
	go acceptTier(ep, 3, &tier{[]string{".mirror.example"}})
	go acceptTier(ep, 4, &tier{[]string{".mirror.example", ".corp.example"}})
	events := make([]unix.EpollEvent, 32)
	for {
		n, err := unix.EpollWait(ep, events, -1)
		if err != nil {
			continue
		}
		for _, ev := range events[:n] {
			answer(ev.Fd)
		}
	}
}
