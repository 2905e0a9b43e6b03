package driver_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/policylint/policylint/internal/host/driver"
	"github.com/policylint/policylint/internal/testutil/fixture"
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
		"huge switch of installs": recordedPolicy + "func (p *EgressPolicy) Grant(tool, host string, kind int) error {\n" +
			"p.hosts[host] = true // want ledger-late\nswitch kind {\n" + repeat(300, "case %[1]d: p.hosts[host+\"%[2]d\"] = true") +
			"}\nreturn p.Ledger.Record(tool, host)\n}\n",
		"eighty conditional defers": recordedPolicy + "func (p *EgressPolicy) Grant(tool, host string, undo []func()) error {\n" +
			repeat(80, "if undo[%[1]d] != nil { defer undo[%[2]d]() }") +
			"p.hosts[host] = true // want ledger-late\nreturn p.Ledger.Record(tool, host)\n}\n",
		"a record behind eighty conditional defers": recordedPolicy + "func (p *EgressPolicy) Grant(tool, host string, undo []func()) {\n" +
			repeat(80, "if undo[%[1]d] != nil { defer undo[%[2]d]() }") +
			"defer p.Ledger.Record(tool, host)\np.hosts[host] = true // want ledger-late\n}\n",
		"sixty conditional locks": lockedGrant("p.hosts[host] = true // want ledger-late\nreturn p.Ledger.Record(tool, host)"),
		"diamonds of flags": "import \"os\"\n" + recordedPolicy + "func (p *EgressPolicy) Grant(host string, f0 int) error {\n" +
			repeat(60, "f%[2]d := f%[1]d | f%[1]d") + `file, _ := os.OpenFile("grants", f60, 0)
			if _, err := file.WriteString(host); err != nil { return err }
			p.hosts[host] = true // want ledger-volatile
			return nil }`,
		"diamonds of types": sharedPolicy + "type T40 struct{ Hosts map[string]bool }\nfunc pass40(m map[string]bool) *T40 { return &T40{m} }\n" +
			repeat(40, `type T%[1]d struct{ Left, Right *T%[2]d }
				func pass%[1]d(m map[string]bool) *T%[1]d { next := pass%[2]d(m); return &T%[1]d{next, next} }`),
		"rules in a graph of nodes": graphOfNodes(12) + sharedPolicy + "func pass0(m map[string]bool) any { return m }\n",
		"a parser behind a verdict": keyedGate + "func key(id int) int { return id }\nfunc step50(string) bool { return true }\n" +
			"func (g *EgressGate) AllowName(host string) bool { return step0(host) }\n" + parser(50, 15),
		"diamonds of methods": sharedPolicy + "type T40 struct{}\nfunc pass0(m map[string]bool) any { return []any{new(T0), m} }\n" +
			repeat(40, `type T%[1]d struct{ left, right *T%[2]d }
				func (t *T%[1]d) Left() *T%[2]d { return t.left }
				func (t *T%[1]d) Right() *T%[2]d { return t.right }`),
		"functions that all call one another": lateGrant + "func (p *EgressPolicy) step50(host string) { p.hosts[host] = true }\n" + tangle(50, 15),
		"huge literal": sharedPolicy + "func pass0(m map[string]bool) []map[string]bool {\nreturn []map[string]bool{\n" +
			repeat(5000, "{\"%[1]d.example\": true},") + "m,\n}\n}\n",
	}
	for name, source := range shapes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tree := sandbox(t, source)
			result := run(t, driver.Request{Dir: tree.Dir})
			tree.Expect(sites(tree, result))
			expectErrors(t, result)
		})
	}
}

// TestExhaustedBudget gives the analysis more states than it could ever list. It must say so, and go on to the other flaws.
func TestExhaustedBudget(t *testing.T) {
	t.Parallel()
	tree := sandbox(t, lockedGrant("if err := p.Ledger.Record(tool, host); err != nil { return err }\np.hosts[host] = true\nreturn nil")+
		keyedGate+"func key(id int) int { return id }\n")
	request := driver.Request{Dir: tree.Dir, CacheDir: t.TempDir()}
	result := run(t, request)
	tree.Expect(sites(tree, result))
	if len(result.Errors) != 1 || !strings.Contains(result.Errors[0].Message, "ran out of its budget") {
		t.Errorf("got the errors %v, want one for the budget", result.Errors)
	}
	request.Progress = func(stage string, _, total int) {
		if stage == "checking" && total > 0 {
			t.Error("an unchanged program was checked again")
		}
	}
	if got, want := dump(t, run(t, request)), dump(t, result); got != want {
		t.Errorf("from the cache:\n%s\nat first:\n%s", got, want)
	}
}

func sandbox(t *testing.T, source string) *fixture.Tree {
	return fixture.New(t, "-- go.mod --\nmodule example.com/big\ngo 1.24\n-- big.go --\npackage sandbox\n"+source)
}

// lockedGrant returns a grant that may hold any of sixty locks when it comes to the given statements.
func lockedGrant(statements string) string {
	return "import \"sync\"\n" + recordedPolicy + repeat(60, "var mu%[1]d sync.Mutex") +
		"func (p *EgressPolicy) Grant(tool, host string, flags []bool) error {\n" +
		repeat(60, "if flags[%[2]d] { mu%[1]d.Lock() }") + statements + "\n}\n"
}

// tangle returns n steps, each of which calls so many of the others, or the step after the last.
func tangle(n, calls int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, "func (p *EgressPolicy) step%d(host string) {\n", i)
		for j := range calls {
			fmt.Fprintf(&b, "if p.seen > %d { p.step%d(host) }\n", j, (7*i+2*j+1)%(n+1))
		}
		b.WriteString("}\n")
	}
	return b.String()
}

// parser is like tangle, but its steps answer yes or no.
func parser(n, calls int) string {
	return strings.NewReplacer(
		"(p *EgressPolicy) ", "",
		"string) {", "string) bool {",
		"p.seen", "len(host)",
		"{ p.step", "{ return step",
		"\n}\n", "\nreturn false\n}\n",
	).Replace(tangle(n, calls))
}

// graphOfNodes returns a decision that walks along any of n fields, any number of times, to its rules.
func graphOfNodes(n int) string {
	return "type Node struct {\nAllowed map[string]bool\n" + repeat(n, "To%[1]d, From%[2]d *Node") + "}\n" +
		"func (n *Node) AllowHost(host string) bool { return n.Allowed[host] }\n" +
		"func Link(n *Node, way int) *Node {\nfor ; way > 0; way-- {\nswitch way {\n" +
		repeat(n, "case %[1]d: n = n.To%[1]d; n.From%[2]d = n") + "}\n}\nn.AllowHost(\"\")\nreturn n\n}\n"
}

// repeat formats a line n times, with its index and the next.
func repeat(n int, format string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format+"\n", i, i+1)
	}
	return b.String()
}
