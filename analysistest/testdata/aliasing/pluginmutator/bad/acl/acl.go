package acl

import (
	"fmt"
	"net"
	"sync"
)

type List struct {
	mu    sync.Mutex
	hosts map[string]struct{}
}

func New() *List { return &List{hosts: map[string]struct{}{}} }

func (l *List) Put(host string) {
	l.mu.Lock()
	l.hosts[host] = struct{}{}
	l.mu.Unlock()
}

func (l *List) Dial(host, port string) (net.Conn, error) {
	l.mu.Lock()
	_, ok := l.hosts[host]
	l.mu.Unlock()
	if !ok {
		return nil, fmt.Errorf("acl: %s denied", host)
	}
	return net.Dial("tcp", net.JoinHostPort(host, port))
}
