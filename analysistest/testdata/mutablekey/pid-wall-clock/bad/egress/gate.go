// Package egress decides which hosts a sandboxed agent may reach.
package egress

import (
	"slices"
	"time"
)

type memoKey struct {
	caller uint32
	minute int64
	host   string
}

type Gate struct {
	hosts map[uint32][]string
	memo  map[memoKey]bool
}

func NewGate(hosts map[uint32][]string) *Gate {
	return &Gate{hosts: hosts, memo: map[memoKey]bool{}}
}

func (g *Gate) Allow(caller, account uint32, host string) bool {
	key := memoKey{caller, time.Now().Unix() / 60, host}
	if allowed, ok := g.memo[key]; ok { // want "key-pid"
		return allowed
	}
	allowed := slices.Contains(g.hosts[account], host)
	g.memo[key] = allowed
	return allowed
}
