// Package vmnet controls what the guests of a microVM sandbox may reach.
package vmnet

import (
	"bufio"
	"fmt"
	"net"
	"net/netip"
	"os/exec"
	"strings"
)

// GrantBook is the permanent list of what each guest has been given.
type GrantBook interface {
	Record(guest string, dest netip.Prefix)
}

type Daemon struct {
	Book GrantBook
}

// Serve takes one operator connection at a time.
func (d *Daemon) Serve(l net.Listener) error {
	for {
		conn, err := l.Accept()
		if err != nil {
			return err
		}
		for lines := bufio.NewScanner(conn); lines.Scan(); {
			if err := d.command(lines.Text()); err != nil {
				fmt.Fprintln(conn, "error:", err)
				continue
			}
			fmt.Fprintln(conn, "ok")
		}
		conn.Close()
	}
}

func (d *Daemon) command(line string) error {
	guest, cidr, _ := strings.Cut(line, " ")
	dest, err := netip.ParsePrefix(cidr)
	if err != nil {
		return err
	}
	d.Book.Record(guest, dest)
	return nft("add", "element", "inet", "sandbox", "allowed_"+guest, "{", dest.String(), "}") // want "ledger-unchecked"
}

func nft(args ...string) error {
	if out, err := exec.Command("nft", args...).CombinedOutput(); err != nil {
		return fmt.Errorf("nft: %w: %s", err, out)
	}
	return nil
}
