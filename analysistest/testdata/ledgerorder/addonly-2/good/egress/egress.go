package egress

import (
	"net"
	"os"
	"strings"
	"sync"

	"example.com/corpus/ledgerorder/addonly-2/good/tally"
)

type key struct{ tool, host string }

type Allowlist struct {
	Ledger  *tally.Ledger
	entries sync.Map
}

func canonical(host string) string { return strings.TrimSuffix(strings.ToLower(host), ".") }

func (a *Allowlist) Dial(tool, host, port string) (net.Conn, error) {
	if _, ok := a.entries.Load(key{tool, canonical(host)}); !ok {
		return nil, os.ErrPermission
	}
	return net.Dial("tcp", net.JoinHostPort(host, port))
}

func (a *Allowlist) Grant(tool, host string) error {
	host = canonical(host)
	if err := a.Ledger.Add(tool, host); err != nil {
		return err
	}
	a.entries.Store(key{tool, host}, struct{}{})
	return nil
}
