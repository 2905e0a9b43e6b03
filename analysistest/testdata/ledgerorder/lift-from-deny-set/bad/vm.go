// Package scripting runs Lua guests that may fetch anything not quarantined.
package scripting

import (
	"log"
	"net/http"
	"sync"

	lua "github.com/yuin/gopher-lua"
)

type set[T comparable] struct {
	mu    sync.RWMutex
	items map[T]struct{}
}

func (s *set[T]) has(v T) bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	_, ok := s.items[v]
	return ok
}

func (s *set[T]) add(v T) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.items[v] = struct{}{}
}

func (s *set[T]) remove(v T) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.items, v)
}

type VM struct {
	name    string
	blocked set[string]
}

func New(name string, quarantine, lift <-chan string) *VM {
	vm := &VM{name: name, blocked: set[string]{items: map[string]struct{}{}}}
	go vm.follow(quarantine, lift)
	return vm
}

func (vm *VM) follow(quarantine, lift <-chan string) {
	for {
		select {
		case host := <-quarantine:
			vm.blocked.add(host)
		case host := <-lift:
			vm.blocked.remove(host) // want "ledger-missing"
			log.Printf("%s: %s is out of quarantine", vm.name, host)
		}
	}
}

func (vm *VM) ping(L *lua.LState) int {
	host := L.CheckString(1)
	if vm.blocked.has(host) {
		L.RaiseError("access to %s is denied", host)
		return 0
	}
	resp, err := http.Head("https://" + host)
	if err == nil {
		resp.Body.Close()
	}
	L.Push(lua.LBool(err == nil))
	return 1
}

func (vm *VM) Run(script string) error {
	L := lua.NewState(lua.Options{SkipOpenLibs: true})
	defer L.Close()
	L.Register("ping", vm.ping)
	return L.DoString(script)
}
