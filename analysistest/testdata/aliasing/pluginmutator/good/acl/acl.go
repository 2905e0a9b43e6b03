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

// Client is the part of a List that collectors use.
type Client struct{ list *List }

func (l *List) Client() *Client { return &Client{list: l} }

func (c *Client) Dial(host, port string) (net.Conn, error) {
	return c.list.Dial(host, port)
}
