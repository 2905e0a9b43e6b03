// Command hookd runs plugin hooks behind an egress check.
package main

import (
	"fmt"
	"log"
	"net"
	"os"
	"path"
	"plugin"
	"sync/atomic"
)

// Cell holds a value that is replaced as a whole.
type Cell[T any] struct{ p atomic.Pointer[T] }

func (c *Cell[T]) Set(v T) { c.p.Store(&v) }
func (c *Cell[T]) Get() T  { return *c.p.Load() }

type Rule struct {
	Pattern string
	Permit  bool
}

type NetworkPolicy struct {
	Name  string
	Rules []Rule
}

func egressDialer(current *Cell[NetworkPolicy]) func(host, port string) (net.Conn, error) {
	return func(host, port string) (net.Conn, error) {
		for _, r := range current.Get().Rules {
			if ok, _ := path.Match(r.Pattern, host); ok {
				if !r.Permit {
					break
				}
				return net.Dial("tcp", net.JoinHostPort(host, port))
			}
		}
		return nil, fmt.Errorf("egress to %s denied", host)
	}
}

func lookup[F any](file, name string) F {
	p, err := plugin.Open(file)
	if err != nil {
		log.Fatal(err)
	}
	sym, err := p.Lookup(name)
	if err != nil {
		log.Fatal(err)
	}
	return sym.(F)
}

func main() {
	var current Cell[NetworkPolicy]
	current.Set(NetworkPolicy{Name: "default", Rules: []Rule{
		{Pattern: "admin.example.com"},
		{Pattern: "*.example.com", Permit: true},
	}})

	hook := lookup[func(map[string]any) error](os.Args[1], "OnStart")
	active := current.Get()
	err := hook(map[string]any{"profile": active.Name, "rules": active.Rules, "dial": egressDialer(&current)}) // want "policy-shared"
	if err != nil {
		log.Fatal(err)
	}
}
