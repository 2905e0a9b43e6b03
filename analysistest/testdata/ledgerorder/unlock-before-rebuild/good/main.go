package main

import (
	"database/sql"
	"log"
	"net"
	"net/netip"
	"net/rpc"
	"sync"

	"example.com/corpus/ledgerorder/unlock-before-rebuild/good/revisions"
	"example.com/corpus/ledgerorder/unlock-before-rebuild/good/ruleset"
)

type Network struct {
	mu      sync.Mutex
	history revisions.Table
}

type Update struct {
	Sandbox string
	Addrs   []netip.Addr
}

func (n *Network) Grant(u Update, _ *struct{}) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	err := n.history.Save(u.Sandbox, u.Addrs)
	if err != nil {
		return err
	}
	return ruleset.Replace(u.Sandbox, u.Addrs)
}

func main() {
	db, err := sql.Open("sqlite", "/var/lib/netd/state.db")
	if err != nil {
		log.Fatal(err)
	}
	if err := rpc.Register(&Network{history: revisions.Table{DB: db}}); err != nil {
		log.Fatal(err)
	}
	l, err := net.Listen("unix", "/run/netd.sock")
	if err != nil {
		log.Fatal(err)
	}
	rpc.Accept(l)
}
