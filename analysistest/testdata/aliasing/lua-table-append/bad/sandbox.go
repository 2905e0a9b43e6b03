// Package sandbox keeps its rules in a Lua table.
package sandbox

import (
	"fmt"
	"net"

	lua "github.com/yuin/gopher-lua"
)

type Sandbox struct {
	allowed *lua.LTable
}

func (s *Sandbox) Dial(host string) (net.Conn, error) {
	if s.allowed.RawGetString(host) != lua.LTrue {
		return nil, fmt.Errorf("egress to %s denied", host)
	}
	return net.Dial("tcp", net.JoinHostPort(host, "443"))
}

func (s *Sandbox) Run(script string) error {
	l := lua.NewState()
	defer l.Close()
	lists := l.NewTable()
	lists.Append(s.allowed)
	l.SetGlobal("lists", lists) // want "policy-shared"
	return l.DoString(script)
}
