// Package egress lets a tool add a host if the operator agrees.
package egress

import (
	"errors"
	"net"
)

type Tool interface{ Run(p *Policy) }

type Policy struct {
	allowed map[string]bool
	ask     func(host string) bool
}

func (p *Policy) Add(host string) error {
	if !p.ask(host) {
		return errors.New("declined")
	}
	p.allowed[host] = true
	return nil
}

func (p *Policy) Dial(host string) (net.Conn, error) {
	if !p.allowed[host] {
		return nil, errors.New("denied")
	}
	return net.Dial("tcp", host+":443")
}

func (p *Policy) Call(t Tool) {
	t.Run(p)
}
