package egress

type Policy struct{ Hosts map[string]bool }

//policylint:decision
func (p *Policy) AllowHost(host string) bool { return p.Hosts[host] }
