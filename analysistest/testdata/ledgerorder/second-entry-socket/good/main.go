package main

import (
	"database/sql"
	"log"
	"net"
	"net/http"
	"net/netip"
	"net/rpc"

	"example.com/corpus/ledgerorder/second-entry-socket/good/fw"
	"example.com/corpus/ledgerorder/second-entry-socket/good/store"
)

type Control struct{ approvals store.Approvals }

type OpenArgs struct {
	Box  string
	Addr netip.Addr
}

func (c *Control) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	box := r.FormValue("box")
	addr, err := netip.ParseAddr(r.FormValue("addr"))
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	if err := c.approvals.Insert(box, addr.String()); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	if err := fw.Add(box, addr); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}

// Open serves the command-line client.
func (c *Control) Open(args OpenArgs, _ *struct{}) error {
	if err := c.approvals.Insert(args.Box, args.Addr.String()); err != nil {
		return err
	}
	return fw.Add(args.Box, args.Addr)
}

func main() {
	db, err := sql.Open("postgres", "host=db.example.com dbname=boxes")
	if err != nil {
		log.Fatal(err)
	}
	control := &Control{store.Approvals{DB: db}}
	if err := rpc.Register(control); err != nil {
		log.Fatal(err)
	}
	sock, err := net.Listen("unix", "/run/boxd/control.sock")
	if err != nil {
		log.Fatal(err)
	}
	go rpc.Accept(sock)
	log.Fatal(http.ListenAndServe("localhost:9090", control))
}
