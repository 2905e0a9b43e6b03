// Package bay runs a guest program in a network namespace behind the host's firewall.
package bay

import (
	"context"
	"net"
	"net/http"
	"net/netip"
	"os/exec"

	"github.com/coreos/go-iptables/iptables"
)

// Config describes one bay. Traffic forwarded from Namespace goes through Chain.
type Config struct {
	Namespace string
	Chain     string
	Gateway   string
	Program   string
}

type warden struct {
	tables *iptables.IPTables
	chain  string
}

func (wd *warden) seal() error {
	if err := wd.tables.ClearChain("filter", wd.chain); err != nil {
		return err
	}
	return wd.tables.Append("filter", wd.chain, "-j", "REJECT")
}

func (wd *warden) punch(w http.ResponseWriter, r *http.Request) {
	block, err := netip.ParsePrefix(r.FormValue("block"))
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	if err := wd.tables.Insert("filter", wd.chain, 1, "-d", block.String(), "-j", "ACCEPT"); err != nil { // want "ledger-missing"
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}

// Launch seals the sandbox's chain and runs the guest.
func Launch(ctx context.Context, cfg Config) error {
	tables, err := iptables.New()
	if err != nil {
		return err
	}
	wd := &warden{tables: tables, chain: cfg.Chain}
	if err := wd.seal(); err != nil {
		return err
	}

	mux := http.NewServeMux()
	mux.HandleFunc("POST /blocks", wd.punch) // want "policy-served"
	srv := &http.Server{Addr: net.JoinHostPort(cfg.Gateway, "7451"), Handler: mux}
	defer srv.Close()
	go srv.ListenAndServe()

	guest := exec.CommandContext(ctx, "ip", "netns", "exec", cfg.Namespace, cfg.Program, "--supervisor", srv.Addr)
	guest.Env = []string{"PATH=/usr/bin"}
	return guest.Run()
}
