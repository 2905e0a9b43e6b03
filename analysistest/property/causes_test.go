package property_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/policylint/policylint/internal/rule/check"
	"github.com/policylint/policylint/internal/rule/finding"
)

const dialGuard = `
type Ledger interface{ Append(host string) error }

type Guard struct {
	allowed map[string]bool
	ledger  Ledger
}

func (g *Guard) Dial(host string) (net.Conn, error) {
	if !g.allowed[host] {
		return nil, errors.New("egress denied")
	}
	return net.Dial("tcp", host+":443")
}
`

// eventLoop returns an entry point that runs body for each host that arrives.
func eventLoop(n int, body string) string {
	return fmt.Sprintf("func (g *Guard) serve%d(hosts chan string) {\nfor host := range hosts {\n%s\n}\n}\n", n, body)
}

// TestOneFindingForEachCause holds the findings to the flaws of a program, whatever
// its helpers are called and however many use them, and lets a strict run only add to them.
func TestOneFindingForEachCause(t *testing.T) {
	var count tally
	for _, seed := range seeds(60) {
		r := newRand(seed)
		add := pick(r, "Add", "Put", "openHost", "createEntry", "updateDNS", "cached", "Close")
		text := dialGuard + fmt.Sprintf("func (g *Guard) %s(host string) { g.allowed[host] = true }\n", add)
		text += "func New() *Guard {\ng := &Guard{allowed: map[string]bool{}}\ng." + add + "(\"localhost\")\nreturn g\n}\n"
		text += "func (g *Guard) faulty(host string) {\ng." + add + "(host)\ng.ledger.Append(host)\n}\n"
		var want []string
		for n := range 1 + r.IntN(12) {
			switch r.IntN(6) {
			case 0:
				text, want = text+eventLoop(n, "g."+add+"(host)"), append(want, "ledger-missing")
			case 1:
				text, want = text+eventLoop(n, "g."+add+"(host)\ng."+add+"(<-hosts)"), append(want, "ledger-missing", "ledger-missing")
			case 2:
				text += eventLoop(n, "g.faulty(host)")
				if !slices.Contains(want, "ledger-late") {
					want = append(want, "ledger-late")
				}
			default:
				text += eventLoop(n, "if g.ledger.Append(host) == nil {\ng."+add+"(host)\n}")
			}
		}
		count.add(len(want) > 0)
		p := program{newSource(t, "egress", text)}
		plain := lint(t, p)
		if slices.Sort(want); !slices.Equal(rulesOf(plain), want) {
			disagree(t, seed, fmt.Sprint(want), plain, p)
		}
		if strict := lintWith(t, p, check.Options{Strict: true}); !includes(strict, plain) {
			disagree(t, seed, "all that a run which is not strict finds", strict, p)
		}
	}
	count.requireBoth(t)
}

func includes(all, some []finding.Finding) bool {
	return !slices.ContainsFunc(some, func(f finding.Finding) bool {
		return !slices.ContainsFunc(all, func(g finding.Finding) bool { return g.Rule == f.Rule && g.Pos == f.Pos })
	})
}

func TestStrictKeepsTheFlawOfACaller(t *testing.T) {
	state := newSource(t, "state", strings.ReplaceAll(dialGuard, "ledger  Ledger", "Ledger Ledger")+
		"func (g *Guard) Add(host string) { g.allowed[host] = true }\n")
	p := program{state, newSource(t, "egress", `func serve(g *state.Guard, hosts chan string) {
		for host := range hosts {
			g.Add(host)
			g.Ledger.Append(host)
		}
	}`)}
	if found := lintWith(t, p, check.Options{Strict: true}); !slices.Equal(rulesOf(found), []string{"ledger-late"}) {
		disagree(t, 0, "[ledger-late]", found, p)
	}
}

func TestLevelsOfAMissingRecord(t *testing.T) {
	unrecorded := eventLoop(0, "g.allowed[host] = true")
	for name, c := range map[string]struct{ text, want string }{
		"no ledger": {unrecorded, "low high"},
		"a ledger":  {unrecorded + eventLoop(1, "if g.ledger.Append(host) == nil {\ng.allowed[host] = true\n}"), "medium high"},
		"a path that is not followed": {
			eventLoop(0, "g.save(host)") + "//policylint:ledger\nfunc (g *Guard) save(host string) error {\ng.allowed[host] = true\nreturn nil\n}\n",
			"medium low",
		},
	} {
		p := program{newSource(t, "egress", dialGuard+c.text)}
		found := lint(t, p)
		if len(found) != 1 || fmt.Sprint(found[0].Rule, " ", found[0].Severity, found[0].Confidence) != "ledger-missing "+c.want {
			t.Errorf("%s: want ledger-missing at %s, got %+v", name, c.want, found)
		}
	}
}
