// Package sandbox keeps its rules in a Starlark set, which it freezes.
package sandbox

import (
	"fmt"
	"net"

	"go.starlark.net/starlark"
)

type Sandbox struct {
	allowed *starlark.Set
}

func (s *Sandbox) Dial(host string) (net.Conn, error) {
	if ok, _ := s.allowed.Has(starlark.String(host)); !ok {
		return nil, fmt.Errorf("egress to %s denied", host)
	}
	return net.Dial("tcp", net.JoinHostPort(host, "443"))
}

func (s *Sandbox) Run(script string) error {
	globals := starlark.StringDict{"hosts": s.allowed}
	globals.Freeze()
	_, err := starlark.ExecFile(new(starlark.Thread), "tool.star", script, globals)
	return err
}
