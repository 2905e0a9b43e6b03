package egress

import "net/http"

type Ledger interface{ Append(host string) error }

type Guard struct {
	allowed map[string]bool
	ledger  Ledger
}

func (g *Guard) Allows(host string) bool { return g.allowed[host] }

func (g *Guard) add(host string) { g.allowed[host] = true }

func (g *Guard) quick(host string) { g.add(host) }

func (g *Guard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	host := r.FormValue("host")
	switch r.FormValue("op") {
	case "op0":
		if g.ledger.Append(host) == nil {
			g.add(host)
		}
	case "op1":
		if g.ledger.Append(host) == nil {
			g.add(host)
		}
	case "op2":
		if g.ledger.Append(host) == nil {
			g.add(host)
		}
	case "op3":
		if g.ledger.Append(host) == nil {
			g.add(host)
		}
	case "op4":
		if g.ledger.Append(host) == nil {
			g.add(host)
		}
	case "op5":
		if g.ledger.Append(host) == nil {
			g.add(host)
		}
	case "op6":
		if g.ledger.Append(host) == nil {
			g.add(host)
		}
	case "op7":
		if g.ledger.Append(host) == nil {
			g.add(host)
		}
	case "op8":
		if g.ledger.Append(host) == nil {
			g.add(host)
		}
	case "op9":
		if g.ledger.Append(host) == nil {
			g.add(host)
		}
	case "op10":
		if g.ledger.Append(host) == nil {
			g.add(host)
		}
	case "op11":
		if g.ledger.Append(host) == nil {
			g.add(host)
		}
	case "op12":
		if g.ledger.Append(host) == nil {
			g.add(host)
		}
	case "op13":
		if g.ledger.Append(host) == nil {
			g.add(host)
		}
	case "op14":
		if g.ledger.Append(host) == nil {
			g.add(host)
		}
	case "op15":
		if g.ledger.Append(host) == nil {
			g.add(host)
		}
	case "op16":
		if g.ledger.Append(host) == nil {
			g.add(host)
		}
	case "op17":
		if g.ledger.Append(host) == nil {
			g.add(host)
		}
	case "op18":
		if g.ledger.Append(host) == nil {
			g.add(host)
		}
	case "op19":
		if g.ledger.Append(host) == nil {
			g.add(host)
		}
	case "op20":
		if g.ledger.Append(host) == nil {
			g.add(host)
		}
	case "op21":
		if g.ledger.Append(host) == nil {
			g.add(host)
		}
	case "op22":
		if g.ledger.Append(host) == nil {
			g.add(host)
		}
	case "op23":
		if g.ledger.Append(host) == nil {
			g.add(host)
		}
	case "op24":
		if g.ledger.Append(host) == nil {
			g.add(host)
		}
	case "op25":
		if g.ledger.Append(host) == nil {
			g.add(host)
		}
	case "op26":
		if g.ledger.Append(host) == nil {
			g.add(host)
		}
	case "op27":
		if g.ledger.Append(host) == nil {
			g.add(host)
		}
	case "op28":
		if g.ledger.Append(host) == nil {
			g.add(host)
		}
	case "op29":
		if g.ledger.Append(host) == nil {
			g.add(host)
		}
	case "op30":
		if g.ledger.Append(host) == nil {
			g.add(host)
		}
	case "op31":
		if g.ledger.Append(host) == nil {
			g.add(host)
		}
	default:
		g.quick(host) // want "ledger-missing"
	}
}
