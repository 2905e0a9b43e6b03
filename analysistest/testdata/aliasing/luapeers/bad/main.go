// Command probe runs a health-check script.
package main

import (
	"log"
	"net"
	"os"
	"time"

	lua "github.com/yuin/gopher-lua"
)

type prober struct {
	vm      *lua.LState
	allowed *lua.LTable
}

func newProber(peers []string) *prober {
	vm := lua.NewState(lua.Options{SkipOpenLibs: true})
	p := &prober{vm: vm, allowed: vm.NewTable()}
	for _, peer := range peers {
		p.allowed.RawSetString(peer, lua.LTrue)
	}
	return p
}

func (p *prober) ping(L *lua.LState) int {
	addr := L.CheckString(1)
	if p.allowed.RawGetString(addr) != lua.LTrue {
		L.RaiseError("ping %s: not allowed", addr)
		return 0
	}
	conn, err := net.DialTimeout("tcp", addr, time.Second)
	if err == nil {
		conn.Close()
	}
	L.Push(lua.LBool(err == nil))
	return 1
}

func (p *prober) run(script string) error {
	defer p.vm.Close()
	p.vm.SetGlobal("ping", p.vm.NewFunction(p.ping))
	p.vm.SetGlobal("peers", p.allowed) // want "policy-shared"
	return p.vm.DoFile(script)
}

func main() {
	if len(os.Args) < 3 {
		log.Fatal("usage: probe script.lua host:port...")
	}
	if err := newProber(os.Args[2:]).run(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}
