package jaildns

import (
	"fmt"
	"net"
	"slices"
	"strings"

	"example.com/corpus/mutablekey/resolvergate/bad/origin"
)

type query struct {
	from origin.ID
	name string
	ok   chan bool
}

type Gate struct {
	Exited  chan origin.ID
	queries chan query
}

func Start(zones map[origin.ID][]string) *Gate {
	g := &Gate{Exited: make(chan origin.ID), queries: make(chan query)}
	go func() {
		for {
			select {
			case id := <-g.Exited:
				delete(zones, id)
			case q := <-g.queries:
				allowed := zones[q.from] // want "key-pid"
				q.ok <- slices.ContainsFunc(allowed, func(z string) bool { return strings.HasSuffix(q.name, "."+z) })
			}
		}
	}()
	return g
}

func (g *Gate) Resolve(c *net.UnixConn, host string) ([]net.IP, error) {
	id, err := origin.Of(c)
	if err != nil {
		return nil, err
	}
	q := query{from: id, name: host, ok: make(chan bool)}
	g.queries <- q
	if !<-q.ok {
		return nil, fmt.Errorf("%s: refused", host)
	}
	return net.LookupIP(host)
}
