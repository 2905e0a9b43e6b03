// Package mods hosts user scripts for the game server.
package mods

import (
	"io"
	"net"

	lua "github.com/yuin/gopher-lua"
)

type Host struct {
	vm           *lua.LState
	allowedHosts *lua.LTable
}

func NewHost(servers []string) *Host {
	vm := lua.NewState(lua.Options{SkipOpenLibs: true})
	h := &Host{vm: vm, allowedHosts: vm.NewTable()}
	for _, s := range servers {
		h.allowedHosts.RawSetString(s, lua.LTrue)
	}
	vm.SetGlobal("send", vm.NewFunction(h.send))
	vm.SetGlobal("SERVERS", h.allowedHosts) // want "policy-shared"
	return h
}

func (h *Host) mayReach(host string) bool {
	return h.allowedHosts.RawGetString(host) == lua.LTrue
}

func (h *Host) send(L *lua.LState) int {
	host, msg := L.CheckString(1), L.CheckString(2)
	if !h.mayReach(host) {
		L.RaiseError("host %s is not allowed", host)
		return 0
	}
	c, err := net.Dial("udp", net.JoinHostPort(host, "27015"))
	if err != nil {
		L.Push(lua.LFalse)
		return 1
	}
	defer c.Close()
	_, err = io.WriteString(c, msg)
	L.Push(lua.LBool(err == nil))
	return 1
}

func (h *Host) Run(script string) error { return h.vm.DoString(script) }

func (h *Host) Close() { h.vm.Close() }
