package main

import (
	"log"
	"net"
	"net/netip"
	"net/rpc"

	bolt "go.etcd.io/bbolt"

	"example.com/corpus/ledgerorder/pinhole/bad/fw"
	"example.com/corpus/ledgerorder/pinhole/bad/history"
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
	defer func() {
		if err == nil {
			err = p.book.Add(a.Jail, a.CIDR, a.Operator)
		}
		*ok = err == nil
	}()
	return p.table.Punch(a.Jail, a.CIDR) // want "ledger-late"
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
