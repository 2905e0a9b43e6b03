package lib

import (
	"errors"
	"net"
)

type EgressPolicy struct{ allowed map[string]bool }

func (p *EgressPolicy) Grant(host string) { p.allowed[host] = true } // want "ledger-missing"

func (p *EgressPolicy) Dial(host string) (net.Conn, error) {
	if !p.allowed[host] {
		return nil, errors.New("denied")
	}
	return net.Dial("tcp", host+":443")
}

func New() *EgressPolicy {
	p := &EgressPolicy{allowed: map[string]bool{}}
	p.Grant("localhost")
	return p
}
