// Package egress lets a tool add any host. It only tells the operator, and skips what is empty or known.
package egress

import (
	"errors"
	"net"
)

type Tool interface{ Run(p *Policy) }

type Policy struct {
	allowed map[string]bool
	tell    func(host string) bool
}

func (p *Policy) Add(host string) error {
	if host == "" || p.allowed[host] {
		return nil
	}
	p.tell(host)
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
	t.Run(p) // want "policy-shared"
}
