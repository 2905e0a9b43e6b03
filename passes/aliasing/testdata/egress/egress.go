package egress

import "slices"

type Tool interface {
	Run(hosts []string)
	Needs() []string
}

type Guard struct{ allowed []string }

func (g *Guard) AllowHost(host string) bool { return slices.Contains(g.allowed, host) }

func (g *Guard) Share(t Tool) {
	t.Run(g.allowed) // want `\(policy-shared\)$`
}

func (g *Guard) ShareCopy(t Tool) { t.Run(slices.Clone(g.allowed)) }

func (g *Guard) Borrow(t Tool) {
	g.allowed = t.Needs() // want `\(policy-borrowed\)$`
}

func (g *Guard) BorrowCopy(t Tool) { g.allowed = slices.Clone(t.Needs()) }

func (g *Guard) Hosts() []string { return g.allowed }
