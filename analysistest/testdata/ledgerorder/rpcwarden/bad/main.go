package main

import (
	"database/sql"
	"flag"
	"fmt"
	"log"
	"log/slog"
	"net"
	"net/rpc"
	"os/exec"
	"sync"
)

type Args struct{ Guest, Addr string }

type Warden struct {
	mu sync.Mutex
	db *sql.DB
}

func (w *Warden) Permit(a Args, ok *bool) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if net.ParseIP(a.Addr) == nil {
		return fmt.Errorf("not an address: %q", a.Addr)
	}

	_, err := w.db.Exec("INSERT INTO grants(guest, addr) VALUES(?, ?)", a.Guest, a.Addr)
	bin, err := exec.LookPath("nft")
	if err != nil {
		return err
	}
	slog.Debug("updating firewall", "bin", bin)

	out, err := exec.Command("nft", "add", "element", "inet", "sandbox", "allow_"+a.Guest, "{", a.Addr, "}").CombinedOutput() // want "ledger-unchecked"
	if err != nil {
		return fmt.Errorf("nft: %w: %s", err, out)
	}
	*ok = true
	return nil
}

func main() {
	driver := flag.String("driver", "sqlite", "database driver")
	dsn := flag.String("dsn", "warden.db", "data source")
	flag.Parse()
	db, err := sql.Open(*driver, *dsn)
	if err != nil {
		log.Fatal(err)
	}
	if err := rpc.Register(&Warden{db: db}); err != nil {
		log.Fatal(err)
	}
	ln, err := net.Listen("unix", "/run/sandbox-warden.sock")
	if err != nil {
		log.Fatal(err)
	}
	rpc.Accept(ln)
}
