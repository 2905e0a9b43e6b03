package main

import (
	"log"
	"net"
	"net/netip"
	"net/rpc"

	bolt "go.etcd.io/bbolt"

	"example.com/corpus/ledgerorder/pinhole/good/fw"
	"example.com/corpus/ledgerorder/pinhole/good/history"
)

type Args struct{ Jail, CIDR, Operator string }

type Pinholes struct {
	table *fw.Table
	book  history.Book
}

func (p *Pinholes) Create(a Args, ok *bool) (err error) {
	if _, err := netip.ParsePrefix(a.CIDR); err != nil {
		return err
	}
	defer func() { *ok = err == nil }()
	if err = p.book.Add(a.Jail, a.CIDR, a.Operator); err != nil {
		return err
	}
	return p.table.Punch(a.Jail, a.CIDR)
}

func main() {
	db, err := bolt.Open("/var/lib/pinhole/history.db", 0o600, nil)
	if err != nil {
		log.Fatal(err)
	}
	table, err := fw.Open()
	if err != nil {
		log.Fatal(err)
	}
	if err := rpc.Register(&Pinholes{table: table, book: history.Book{DB: db}}); err != nil {
		log.Fatal(err)
	}
	ln, err := net.Listen("unix", "/run/pinhole.sock")
	if err != nil {
		log.Fatal(err)
	}
	rpc.Accept(ln)
}
