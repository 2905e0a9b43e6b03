package egress

import "net"

type Ledger interface{ Append(host string) error }

type Guard struct {
	allowed map[string]bool
	ledger  Ledger
}

func (g *Guard) AllowHost(host string) bool { return g.allowed[host] }

func (g *Guard) Grant(host string) error {
	if err := g.ledger.Append(host); err != nil {
		return err
	}
	g.allowed[host] = true
	return nil
}

func (g *Guard) GrantEarly(host string) error {
	g.allowed[host] = true // want `\(ledger-late\)$`
	return g.ledger.Append(host)
}

func (g *Guard) GrantRegardless(host string) {
	_ = g.ledger.Append(host)
	g.allowed[host] = true // want `\(ledger-unchecked\)$`
}

// Only -strict minds that the filter stands in for the ledger.
func (g *Guard) GrantOnce(host string) error {
	if g.AllowHost(host) { // want `\(filter-as-grant\)$`
		return nil
	}
	if err := g.ledger.Append(host); err != nil {
		return err
	}
	g.allowed[host] = true
	return nil
}

func (g *Guard) Dial(host string) (net.Conn, error) {
	if !g.AllowHost(host) {
		return nil, net.ErrClosed
	}
	return net.Dial("tcp", host)
}
