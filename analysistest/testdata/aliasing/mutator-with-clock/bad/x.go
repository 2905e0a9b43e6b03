package main

import (
	"errors"
	"net"
	"time"
)

type Tool interface{ Run(p *Policy) }

type Policy struct {
	allowed map[string]bool
	now     func() time.Time
	changed time.Time
}

func (p *Policy) Add(host string) {
	p.changed = p.now()
	p.allowed[host] = true
}

func (p *Policy) dial(host string) (net.Conn, error) {
	if !p.allowed[host] {
		return nil, errors.New("denied")
	}
	return net.Dial("tcp", host+":443")
}

var tools []Tool

func main() {
	p := &Policy{allowed: map[string]bool{}, now: func() time.Time { return time.Now().UTC() }}
	for _, t := range tools {
		t.Run(p) // want "policy-shared"
	}
	p.dial("example.com")
}
