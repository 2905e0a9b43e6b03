package driver_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/policylint/policylint/internal/driver"
	"github.com/policylint/policylint/internal/fixture"
)

const (
	// keyedGate looks its rules up by what key makes of a pid.
	keyedGate = `
type EgressGate struct{ Hosts map[int]map[string]bool }

func (g *EgressGate) AllowHost(pid int, host string) bool {
	return g.Hosts[key(pid)][host] // want key-pid
}
`
	recordedPolicy = `
type Ledger interface{ Record(tool, host string) error }

type EgressPolicy struct {
	Ledger Ledger
	hosts  map[string]bool
	seen   int
}

func (p *EgressPolicy) AllowHost(host string) bool { return p.hosts[host] }
`
	// lateGrant records after step0 has led to the install.
	lateGrant = recordedPolicy + `
func (p *EgressPolicy) Grant(tool, host string) error {
	p.step0(host) // want ledger-late
	return p.Ledger.Record(tool, host)
}
`
	// journalledPolicy records in a file, once in time and once too late.
	journalledPolicy = `
import ("fmt"; "os")

type Journal struct{ file *os.File }

func (j *Journal) Record(tool, host string) error {
	if _, err := fmt.Fprintln(j.file, tool, host); err != nil {
		return err
	}
	return j.file.Sync()
}

type EgressPolicy struct {
	journal *Journal
	hosts   map[string]bool
}

func New(path string) (*EgressPolicy, error) {
	file, err := os.Create(path)
	return &EgressPolicy{&Journal{file}, map[string]bool{}}, err
}

func (p *EgressPolicy) AllowHost(host string) bool { return p.hosts[host] }

func (p *EgressPolicy) Grant(tool, host string) error {
	if err := p.journal.Record(tool, host); err != nil {
		return err
	}
	p.hosts[host] = true
	return nil
}

func (p *EgressPolicy) GrantLate(tool, host string) error {
	p.hosts[host] = true // want ledger-late
	return p.journal.Record(tool, host)
}
`
	// sharedPolicy hands a tool what pass makes of the policy.
	sharedPolicy = `
type EgressPolicy struct{ Hosts map[string]bool }

func (p *EgressPolicy) AllowHost(host string) bool { return p.Hosts[host] }

type Tool interface{ Run(any) }

func Start(tool Tool, p *EgressPolicy) {
	tool.Run(pass0(p.Hosts)) // want policy-shared
}
`
)

// TestSize gives the analysis shapes on which enumerating paths or contexts would
// never end. Each hides a flaw, and none may exhaust a budget.
func TestSize(t *testing.T) {
	shapes := map[string]string{
		"sixty ifs": recordedPolicy + "func (p *EgressPolicy) Grant(tool, host string, flags []bool) error {\n" +
			repeat(60, "if flags[%[1]d] { p.seen += %[2]d }") +
			"p.hosts[host] = true // want ledger-late\nreturn p.Ledger.Record(tool, host)\n}\n",
		"sixty records that may be skipped": recordedPolicy + "func (p *EgressPolicy) Grant(tool, host string, flags []bool) error {\n" +
			repeat(60, "if flags[%[1]d] { if err := p.Ledger.Record(tool, host); err != nil { return err } }") +
			"p.hosts[host] = true // want ledger-missing\nreturn nil\n}\n",
		"diamonds to a key": keyedGate + "func key(id int) int { return f0(id) }\nfunc f60(id int) int { return id }\n" +
			repeat(60, `func f%[1]d(id int) int { return l%[1]d(id) + r%[1]d(id) }
				func l%[1]d(id int) int { return f%[2]d(id) }
				func r%[1]d(id int) int { return f%[2]d(id) }`),
		"diamonds to an install": lateGrant + "func (p *EgressPolicy) step60(host string) { p.hosts[host] = true }\n" +
			repeat(60, "func (p *EgressPolicy) step%[1]d(host string) { if p.seen > %[1]d { p.step%[2]d(host) } else { p.step%[2]d(host) } }"),
		"diamonds to a tool": sharedPolicy + "func pass60(m map[string]bool) map[string]bool { return m }\n" +
			repeat(60, "func pass%[1]d(m map[string]bool) map[string]bool { if len(m) > 1 { return pass%[2]d(m) }; return pass%[2]d(m) }"),
		"deep chain to a key": keyedGate + "func key(id int) int { return f0(id) }\nfunc f3000(id int) int { return id }\n" +
			repeat(3000, "func f%[1]d(id int) int { return f%[2]d(id) }"),
		"deep chain to an install": lateGrant + "func (p *EgressPolicy) step3000(host string) { p.hosts[host] = true }\n" +
			repeat(3000, "func (p *EgressPolicy) step%[1]d(host string) { p.step%[2]d(host) }"),
		"deep chain to a tool": sharedPolicy + "func pass3000(m map[string]bool) map[string]bool { return m }\n" +
			repeat(3000, "func pass%[1]d(m map[string]bool) map[string]bool { return pass%[2]d(m) }"),
		"thousands of callers of a decision": keyedGate + "func key(id int) int { return id }\n" +
			repeat(3000, "func Caller%[1]d(g *EgressGate, pid int) bool { return g.AllowHost(pid, \"%[2]d.example\") }"),
		"thousands of callers of an install": lateGrant + "func (p *EgressPolicy) step0(host string) { p.hosts[host] = true }\n" +
			repeat(3000, `func (p *EgressPolicy) Grant%[1]d(tool, host string) error {
				if err := p.Ledger.Record(tool, host); err != nil { return err }
				p.step0(host)
				return nil
			}`),
		"thousands of users of one journal": journalledPolicy +
			repeat(3000, "func Note%[1]d(j *Journal) error { return j.Record(\"tool\", \"%[2]d.example\") }"),
		"huge switch": keyedGate + "func key(id int) int {\nswitch id % 9973 {\n" + repeat(3000, "case %[1]d: return id + %[2]d") + "}\nreturn 0\n}\n",
		"huge literal": sharedPolicy + "func pass0(m map[string]bool) []map[string]bool {\nreturn []map[string]bool{\n" +
			repeat(5000, "{\"%[1]d.example\": true},") + "m,\n}\n}\n",
	}
	for name, source := range shapes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tree := fixture.New(t, "-- go.mod --\nmodule example.com/big\ngo 1.24\n-- big.go --\npackage sandbox\n"+source)
			result := run(t, driver.Request{Dir: tree.Dir})
			tree.Expect(sites(tree, result))
			expectErrors(t, result)
		})
	}
}

// repeat formats a line n times, with its index and the next.
func repeat(n int, format string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format+"\n", i, i+1)
	}
	return b.String()
}
